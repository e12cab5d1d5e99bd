package kea.jvm.runtime;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Wakes doomed threads until they have ended. Converted code throws once it runs, so what is left
 * to do here is the loops of the JDK, which swallow interrupts.
 */
final class Reaper {
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** Each pool that was told to drop its workers, and how to put it back. */
  private final Map<ThreadPoolExecutor, Runnable> drained = new IdentityHashMap<>();

  private Reaper() {}

  /** Returns whether all but the caller ended. */
  static boolean endAppThreads() {
    Reaper reaper = new Reaper();
    boolean interrupted = Thread.interrupted();
    try {
      return reaper.reap();
    } finally {
      reaper.drained.values().forEach(Runnable::run);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private boolean reap() {
    long began = System.nanoTime();
    for (long pause = 100_000; ; pause = Math.min(pause * 2, 10_000_000)) {
      List<Thread> threads = new ArrayList<>(AppThreads.list());
      threads.removeIf(thread -> thread == Thread.currentThread() || belongsToJvm(thread));
      if (threads.isEmpty()) {
        destroySubgroups();
        return true;
      }
      if (System.nanoTime() - began > PATIENCE_NANOS) {
        return false;
      }
      threads.forEach(this::prod);
      LockSupport.parkNanos(pause);
    }
  }

  private void prod(Thread thread) {
    for (Object owner : ThreadOwners.of(thread)) {
      if (owner instanceof ThreadPoolExecutor pool) {
        drain(pool);
      } else if (owner instanceof Runnable stop) {
        stop.run();
      }
    }
    try {
      thread.setUncaughtExceptionHandler((dying, error) -> {});
      if (thread instanceof ForkJoinWorkerThread worker) {
        worker.getPool().shutdownNow();
      }
      AppThreads.interrupt(thread);
    } catch (ProcessKilled callerIsDoomed) {
      LockSupport.unpark(thread);
    }
  }

  /** A pool is not shut down, since it may be a static of the framework, such as AsyncTask's. */
  private void drain(ThreadPoolExecutor pool) {
    try {
      pool.getQueue().clear();
      if (!drained.containsKey(pool)) {
        long keepAlive = pool.getKeepAliveTime(TimeUnit.NANOSECONDS);
        boolean coreTimesOut = pool.allowsCoreThreadTimeOut();
        pool.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
        pool.allowCoreThreadTimeOut(true);
        drained.put(
            pool,
            () -> {
              pool.allowCoreThreadTimeOut(coreTimesOut);
              pool.setKeepAliveTime(keepAlive, TimeUnit.NANOSECONDS);
            });
      }
    } catch (ProcessKilled callerIsDoomed) {
      // The pool is of a class of the app's, whose code the caller may no longer run.
    }
  }

  /** The JDK's shared threads join the group of whoever first needs them. */
  private static boolean belongsToJvm(Thread thread) {
    boolean shared =
        thread instanceof ForkJoinWorkerThread worker
            ? worker.getPool() == ForkJoinPool.commonPool()
            : thread.getName().equals("CompletableFutureDelayScheduler");
    if (shared) {
      thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
    }
    return shared;
  }

  /** Before JDK 19 a group holds its subgroups, which may be of the app's classes. */
  @SuppressWarnings("removal")
  private static void destroySubgroups() {
    ThreadGroup[] groups = new ThreadGroup[AppThreads.GROUP.activeGroupCount()];
    int count = AppThreads.GROUP.enumerate(groups, false);
    for (int i = 0; i < count; i++) {
      if (groups[i].activeCount() == 0) {
        groups[i].destroy();
      }
    }
  }
}
