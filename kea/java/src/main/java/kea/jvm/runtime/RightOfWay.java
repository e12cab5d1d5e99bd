package kea.jvm.runtime;

import java.lang.management.ManagementFactory;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets the app's code run on one thread at a time: the main thread whenever it has work, and else
 * one other thread until it blocks. Races then mostly end the same way in every run, and are not
 * widened by the time that the JVM takes to load classes.
 */
@SuppressWarnings("deprecation")
public final class RightOfWay {
  private static final long LOOK_NANOS = 300_000;

  /** A thread that waits for a class or a socket calls itself runnable, but does no work. */
  private static final long STALL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /** By then the thread ahead may be spinning until another has done something. */
  private static final long MOST_CPU_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** Oldest first. */
  private static final NavigableSet<Thread> HELD =
      new ConcurrentSkipListSet<>(Comparator.comparingLong(Thread::getId));

  /** Null while no process lives. */
  private static volatile Thread main;

  private static volatile boolean isMainAwake;
  private static volatile Thread worker;

  /** What a looper parks on. A main thread that is woken from there is about to work. */
  public interface Looper {}

  private RightOfWay() {}

  /** The main thread has been given work. */
  public static void wake(Thread mainThread) {
    main = mainThread;
    isMainAwake = true;
  }

  /** The main thread has no more work. */
  public static void rest() {
    isMainAwake = false;
    HELD.forEach(LockSupport::unpark);
  }

  static void end() {
    main = null;
    worker = null;
    rest();
  }

  static boolean holdsAny() {
    return !HELD.isEmpty();
  }

  static void observe() {
    Thread self = Thread.currentThread();
    if (self != main && main != null && (self != worker || isMainWorking())) {
      awaitTurn(self);
    }
  }

  private static boolean isMainWorking() {
    Thread thread = main;
    return isMainAwake
        && thread != null
        && (thread.getState() == Thread.State.RUNNABLE
            || LockSupport.getBlocker(thread) instanceof Looper);
  }

  private static void awaitTurn(Thread self) {
    if (!AppThreads.includes(self)) {
      return;
    }
    HELD.add(self);
    boolean wasInterrupted = false;
    Progress watched = null;
    for (Thread ahead = takeTurn(self); ahead != null; ahead = takeTurn(self)) {
      if (watched == null || watched.thread != ahead) {
        watched = new Progress(ahead);
      }
      wasInterrupted |= Thread.interrupted();
      LockSupport.parkNanos(LOOK_NANOS + watched.cpuNanos() / 8);
      if (!HELD.contains(ahead) && watched.isOverdue()) {
        overtake(ahead);
      }
    }
    if (watched != null) {
      // Parking may have used up a permit that the app's own code was to find.
      LockSupport.unpark(self);
    }
    if (wasInterrupted) {
      AppThreads.interrupt(self);
    }
    HELD.remove(self);
  }

  /** Returns the thread to wait for, or null once the caller may run. */
  private static synchronized Thread takeTurn(Thread self) {
    if (main == null) {
      return null;
    }
    if (isMainWorking()) {
      return main;
    }
    if (worker == null || worker.getState() != Thread.State.RUNNABLE && !HELD.contains(worker)) {
      worker = HELD.first();
    }
    return worker == self ? null : worker;
  }

  private static synchronized void overtake(Thread ahead) {
    if (ahead == main) {
      isMainAwake = false;
    } else if (ahead == worker) {
      worker = HELD.first();
    }
  }

  /** What a thread has done since it was first waited for. */
  private static final class Progress {
    private final Thread thread;
    private final long firstCpu;
    private long lastCpu;
    private long movedAt = System.nanoTime();

    Progress(Thread thread) {
      this.thread = thread;
      firstCpu = readCpu();
      lastCpu = firstCpu;
    }

    long cpuNanos() {
      return Math.max(0, lastCpu - firstCpu);
    }

    boolean isOverdue() {
      long cpu = readCpu();
      if (cpu != lastCpu) {
        lastCpu = cpu;
        movedAt = System.nanoTime();
      }
      return System.nanoTime() - movedAt > STALL_NANOS || cpuNanos() > MOST_CPU_NANOS;
    }

    private long readCpu() {
      return ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
    }
  }
}
