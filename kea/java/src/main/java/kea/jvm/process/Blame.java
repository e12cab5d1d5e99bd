package kea.jvm.process;

import java.lang.reflect.InaccessibleObjectException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kea.jvm.record.MadeUp;
import kea.jvm.runtime.AppProcess;
import kea.jvm.runtime.Unsupported;

/** Decides whether an uncaught exception is the app's bug, or shows something that we lack. */
public final class Blame {
  /** Android's own native code, and its port to Java, throw what they throw on a phone. */
  private static final Pattern ANDROID_NATIVES =
      Pattern.compile("org\\.robolectric\\.nativeruntime\\.\\w+Natives|kea\\.jvm\\.runtime\\..*");

  private static final Pattern PHONE_CLASSES =
      Pattern.compile("(javax?|dalvik|libcore|android(?!\\.support|\\.arch)|com\\.android)\\..*");

  private Blame() {}

  /**
   * Makes an exception of the model into one that the system means the app to get, as when the real
   * system server refuses a call.
   */
  public static <T extends Throwable> T onApp(T refusal) {
    refusal.setStackTrace(
        Arrays.stream(refusal.getStackTrace())
            .filter(frame -> !Stacks.isModel(frame) && !isPlatform(frame))
            .toArray(StackTraceElement[]::new));
    return refusal;
  }

  /** What the device lacks, if that is why the calling thread threw {@code error}. */
  static Optional<String> need(Throwable error) {
    List<Throwable> chain = Stacks.chain(error);
    Throwable cause = chain.get(chain.size() - 1);
    for (Throwable link : chain) {
      if (link instanceof Unsupported) {
        return Optional.of(link.getMessage());
      }
      if (link instanceof OutOfMemoryError) {
        return Optional.of("more memory than the sandbox has");
      }
      if (comesFromTheJvm(link)) {
        String first = String.valueOf(link.getMessage()).lines().findFirst().orElse("");
        return Optional.of(link.getClass().getSimpleName() + ": " + first);
      }
    }
    return thrownByModel(cause)
        .or(
            () ->
                Optional.ofNullable(MadeUp.behind(cause)).map(call -> "a true answer to " + call));
  }

  /** Whether the JVM or the JDK has refused what Android's runtime would have taken. */
  private static boolean comesFromTheJvm(Throwable link) {
    return link instanceof LinkageError && !isFailedInitializer(link)
        || link instanceof InaccessibleObjectException
        || link instanceof ClassNotFoundException
            && PHONE_CLASSES.matcher(String.valueOf(link.getMessage())).matches()
        || link.getClass().getName().equals("java.util.IllegalFormatArgumentIndexException");
  }

  private static boolean isFailedInitializer(Throwable link) {
    // A later use of the class gets only the text of the first failure, which may have been ours.
    return link instanceof ExceptionInInitializerError
        ? !String.valueOf(link.getMessage()).matches("(?s)Exception (kea\\.|[\\w.]+Error\\b).*")
        : link.getCause() instanceof ExceptionInInitializerError;
  }

  private static Optional<String> thrownByModel(Throwable cause) {
    if (cause instanceof StackOverflowError) {
      return Optional.empty();
    }
    List<StackTraceElement> frames =
        Arrays.stream(cause.getStackTrace())
            .takeWhile(frame -> !AppProcess.isAppFrame(frame) && !isCopying(frame))
            .filter(frame -> !isPlatform(frame))
            .toList();
    boolean isAndroids = cause.getClass().getName().startsWith("android.");
    Stream<StackTraceElement> thrower =
        frames.stream()
            .limit(isAndroids ? 0 : 1)
            .filter(Stacks::isModel)
            .filter(frame -> !ANDROID_NATIVES.matcher(frame.getClassName()).matches());
    Stream<StackTraceElement> askers =
        frames.stream().filter(frame -> frame.getClassName().startsWith("kea.jvm.system."));
    return Stream.concat(thrower, askers)
        .findFirst()
        .map(
            frame ->
                "more than the model can do: %s in %s.%s"
                    .formatted(
                        cause.getClass().getSimpleName(),
                        frame.getClassName(),
                        frame.getMethodName()));
  }

  /** A value that cannot be put in a parcel fails on a phone too. */
  private static boolean isCopying(StackTraceElement frame) {
    return frame.getClassName().equals("kea.jvm.binder.Parcels");
  }

  /** The JDK and Robolectric's libraries throw on behalf of their caller. */
  private static boolean isPlatform(StackTraceElement frame) {
    return !AppProcess.isAppFrame(frame)
        && (frame.getModuleName() != null || frame.getClassName().startsWith("com.google.common."));
  }
}
