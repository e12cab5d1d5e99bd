package kea.jvm.runtime;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Which threads are the app's, and whether they may go on. Converted code polls this.
 *
 * <p>All processes share one group, in turn. The framework's static thread factories remember the
 * group that they were made in, and must still work for the next process.
 */
public final class AppThreads {
  private static volatile BiConsumer<Thread, Throwable> onUncaught = (thread, error) -> {};

  static final ThreadGroup GROUP =
      new ThreadGroup("main") {
        @Override
        public void uncaughtException(Thread thread, Throwable error) {
          if (!isDoomed(thread) && !(error instanceof ProcessKilled)) {
            onUncaught.accept(thread, error);
          }
        }
      };

  private static volatile boolean allDoomed;

  /** Threads of earlier processes that have not ended. */
  private static volatile Set<Thread> stragglers = Set.of();

  /** False nearly always, so that a poll is one read. */
  private static volatile boolean anyDoomed;

  private AppThreads() {}

  /** Waits for the main thread's {@link RightOfWay}, and throws if the process was killed. */
  public static void checkAlive() {
    RightOfWay.observe();
    if (anyDoomed && isDoomed(Thread.currentThread())) {
      throw new ProcessKilled();
    }
  }

  /** Whether this thread's process was killed. */
  public static boolean mustDie() {
    return anyDoomed && isDoomed(Thread.currentThread());
  }

  /** Whether this thread is one of the app's. */
  public static boolean includesCaller() {
    return includes(Thread.currentThread());
  }

  /** Interrupts as {@code Thread} does, whatever an app's subclass would do instead. */
  public static void interrupt(Thread thread) {
    if (thread.getClass().getClassLoader() == null) {
      thread.interrupt();
      return;
    }
    try {
      MethodHandles.privateLookupIn(Thread.class, MethodHandles.lookup())
          .findSpecial(Thread.class, "interrupt", MethodType.methodType(void.class), Thread.class)
          .invoke(thread);
    } catch (Throwable e) {
      throw new LinkageError("cannot interrupt " + thread.getName(), e);
    }
  }

  static boolean includes(Thread thread) {
    return GROUP.parentOf(thread.getThreadGroup());
  }

  static List<Thread> list() {
    for (int room = 32; ; room *= 4) {
      Thread[] threads = new Thread[room];
      int count = GROUP.enumerate(threads);
      if (count < room) {
        return Arrays.asList(threads).subList(0, count);
      }
    }
  }

  static void beginLife(BiConsumer<Thread, Throwable> onUncaught) {
    AppThreads.onUncaught = onUncaught;
    stragglers = allDoomed ? Set.copyOf(list()) : Set.of();
    allDoomed = false;
    anyDoomed = !stragglers.isEmpty();
  }

  static void doomAll() {
    allDoomed = true;
    anyDoomed = true;
    RightOfWay.end();
    onUncaught = (thread, error) -> {};
  }

  private static boolean isDoomed(Thread thread) {
    return allDoomed ? includes(thread) : stragglers.contains(thread);
  }
}
