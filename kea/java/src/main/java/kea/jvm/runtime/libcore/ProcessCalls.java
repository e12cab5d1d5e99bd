package kea.jvm.runtime.libcore;

import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Supplier;
import kea.jvm.runtime.AppProcess;
import kea.jvm.runtime.Replaces;

/** Calls that would act on the whole JVM, and must act on the app's process alone. */
public final class ProcessCalls {
  /** Libraries size their pools by this, so it must not follow the host. */
  private static final int PROCESSORS = 4;

  private static final long HEAP_BYTES = 256 << 20;

  private ProcessCalls() {}

  @Replaces(System.class)
  public static void exit(int status) {
    AppProcess.current().exit();
  }

  @Replaces(Runtime.class)
  public static void exit(Runtime runtime, int status) {
    exit(status);
  }

  @Replaces(Runtime.class)
  public static void halt(Runtime runtime, int status) {
    exit(status);
  }

  /** Android kills a process without running its hooks. */
  @Replaces(Runtime.class)
  public static void addShutdownHook(Runtime runtime, Thread hook) {
    Objects.requireNonNull(hook);
  }

  @Replaces(Runtime.class)
  public static int availableProcessors(Runtime runtime) {
    return PROCESSORS;
  }

  /** Apps size their caches by this. */
  @Replaces(Runtime.class)
  public static long maxMemory(Runtime runtime) {
    return HEAP_BYTES;
  }

  @Replaces(Runtime.class)
  public static long totalMemory(Runtime runtime) {
    return HEAP_BYTES / 4;
  }

  @Replaces(Runtime.class)
  public static long freeMemory(Runtime runtime) {
    return HEAP_BYTES / 8;
  }

  @Replaces(Thread.class)
  public static void setDefaultUncaughtExceptionHandler(Thread.UncaughtExceptionHandler handler) {
    AppProcess.current().setDefaultHandler(handler);
  }

  @Replaces(Thread.class)
  public static Thread.UncaughtExceptionHandler getDefaultUncaughtExceptionHandler() {
    return AppProcess.current().defaultHandler();
  }

  /** Not marked as a stand-in, since newer JDKs have no such method to replace. */
  public static void stop(Thread thread) {
    throw new UnsupportedOperationException();
  }

  @Replaces(System.class)
  public static Properties getProperties() {
    return AppProcess.current().properties();
  }

  @Replaces(System.class)
  public static String getProperty(String key) {
    return getProperties().getProperty(key);
  }

  @Replaces(System.class)
  public static String getProperty(String key, String otherwise) {
    return getProperties().getProperty(key, otherwise);
  }

  @Replaces(System.class)
  public static String setProperty(String key, String value) {
    String before = getProperty(key);
    getProperties().setProperty(key, value);
    System.setProperty(key, value);
    return before;
  }

  @Replaces(System.class)
  public static String clearProperty(String key) {
    String before = getProperty(key);
    getProperties().remove(key);
    System.clearProperty(key);
    return before;
  }

  @Replaces(ForkJoinPool.class)
  public static ForkJoinPool commonPool() {
    return AppProcess.current().local(ForkJoinPool.class, () -> new ForkJoinPool(PROCESSORS - 1));
  }

  @Replaces(CompletableFuture.class)
  public static CompletableFuture<Void> runAsync(Runnable job) {
    return CompletableFuture.runAsync(job, commonPool());
  }

  @Replaces(CompletableFuture.class)
  public static <T> CompletableFuture<T> supplyAsync(Supplier<T> job) {
    return CompletableFuture.supplyAsync(job, commonPool());
  }
}
