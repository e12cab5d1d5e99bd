package kea.jvm.runtime;

import java.lang.management.ManagementFactory;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Holds the app's other threads back while its main thread works. Races between them then end the
 * same way in every run, and as they mostly do on a phone, where the main thread need not stop to
 * load classes.
 */
public final class RightOfWay {
  private static final long LOOK_NANOS = 500_000;

  /** A thread that waits for a class or a database calls itself runnable, but does no work. */
  private static final long STALL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /** By then the main thread may be spinning until another has done something. */
  private static final long MOST_CPU_NANOS = TimeUnit.SECONDS.toNanos(3);

  private static final Set<Thread> HELD = ConcurrentHashMap.newKeySet();
  private static volatile Thread working;

  /** What a looper parks on. A main thread that is woken from there is about to work. */
  public interface Looper {}

  private RightOfWay() {}

  public static void giveTo(Thread main) {
    working = main;
  }

  public static void release() {
    working = null;
    HELD.forEach(LockSupport::unpark);
  }

  static boolean holdsAny() {
    return !HELD.isEmpty();
  }

  static void observe() {
    Thread main = working;
    if (main != null && main != Thread.currentThread() && isWorking(main)) {
      waitFor(main);
    }
  }

  private static boolean isWorking(Thread main) {
    return main.getState() == Thread.State.RUNNABLE
        || LockSupport.getBlocker(main) instanceof Looper;
  }

  private static void waitFor(Thread main) {
    Thread self = Thread.currentThread();
    if (!AppThreads.includes(self)) {
      return;
    }
    HELD.add(self);
    boolean wasInterrupted = false;
    long firstCpu = cpuNanos(main);
    long lastCpu = firstCpu;
    long movedAt = System.nanoTime();
    while (working == main && isWorking(main)) {
      wasInterrupted |= Thread.interrupted();
      LockSupport.parkNanos(LOOK_NANOS + (lastCpu - firstCpu) / 8);
      long cpu = cpuNanos(main);
      movedAt = cpu == lastCpu ? movedAt : System.nanoTime();
      lastCpu = cpu;
      if (System.nanoTime() - movedAt > STALL_NANOS || cpu - firstCpu > MOST_CPU_NANOS) {
        release();
      }
    }
    // Parking may have used up a permit that the app's own code was to find.
    LockSupport.unpark(self);
    if (wasInterrupted) {
      AppThreads.interrupt(self);
    }
    HELD.remove(self);
  }

  @SuppressWarnings("deprecation")
  private static long cpuNanos(Thread thread) {
    return ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
  }
}
