package kea.jvm.runtime.time;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import kea.jvm.runtime.AppThreads;
import kea.jvm.runtime.Clock;
import kea.jvm.runtime.Replaces;

/**
 * Sleeps, joins, parks and waits on monitors. A thread that is not the app's waits in real time,
 * since it may be the one that moves the clock.
 */
public final class ThreadWaits {
  private ThreadWaits() {}

  @Replaces(Thread.class)
  public static void sleep(long ms) throws InterruptedException {
    if (isVirtual(ms)) {
      Clock.sleep(ms);
    } else {
      Thread.sleep(ms);
    }
  }

  @Replaces(Thread.class)
  public static void sleep(long ms, int nanos) throws InterruptedException {
    sleep(roundUp(ms, nanos));
  }

  @Replaces(TimeUnit.class)
  public static void sleep(TimeUnit unit, long time) throws InterruptedException {
    if (time > 0) {
      sleep(Deadline.millis(time, unit));
    }
  }

  @Replaces(Object.class)
  public static void wait(Object monitor, long ms) throws InterruptedException {
    if (!isVirtual(ms)) {
      monitor.wait(ms);
      return;
    }
    Deadline.within(
        ms,
        () -> {
          monitor.wait();
          return null;
        },
        null);
  }

  @Replaces(Object.class)
  public static void wait(Object monitor, long ms, int nanos) throws InterruptedException {
    wait(monitor, roundUp(ms, nanos));
  }

  @Replaces(TimeUnit.class)
  public static void timedWait(TimeUnit unit, Object monitor, long time)
      throws InterruptedException {
    if (time > 0) {
      wait(monitor, Deadline.millis(time, unit));
    }
  }

  @Replaces(Thread.class)
  public static void join(Thread thread, long ms) throws InterruptedException {
    if (!isVirtual(ms)) {
      thread.join(ms);
      return;
    }
    Deadline.within(
        ms,
        () -> {
          thread.join();
          return null;
        },
        null);
  }

  @Replaces(Thread.class)
  public static void join(Thread thread, long ms, int nanos) throws InterruptedException {
    join(thread, roundUp(ms, nanos));
  }

  @Replaces(TimeUnit.class)
  public static void timedJoin(TimeUnit unit, Thread thread, long time)
      throws InterruptedException {
    if (time > 0) {
      join(thread, Deadline.millis(time, unit));
    }
  }

  @Replaces(LockSupport.class)
  public static void parkNanos(long nanos) {
    parkNanos(null, nanos);
  }

  @Replaces(LockSupport.class)
  public static void parkNanos(Object blocker, long nanos) {
    if (!isVirtual(nanos)) {
      LockSupport.parkNanos(blocker, nanos);
      return;
    }
    Thread thread = Thread.currentThread();
    long due = Clock.after(Deadline.millis(nanos, TimeUnit.NANOSECONDS));
    Clock.Alarm alarm = Clock.at(due, () -> LockSupport.unpark(thread));
    LockSupport.park(blocker);
    alarm.cancel();
    AppThreads.checkAlive();
  }

  @Replaces(LockSupport.class)
  public static void parkUntil(long epochMillis) {
    parkUntil(null, epochMillis);
  }

  @Replaces(LockSupport.class)
  public static void parkUntil(Object blocker, long epochMillis) {
    parkNanos(blocker, TimeUnit.MILLISECONDS.toNanos(epochMillis - Clock.currentTimeMillis()));
  }

  /** Times that are not positive keep the JDK's meanings: no wait, no limit, or an error. */
  static boolean isVirtual(long time) {
    return time > 0 && AppThreads.includesCaller();
  }

  private static long roundUp(long ms, int nanos) {
    if (nanos < 0 || nanos > 999_999) {
      throw new IllegalArgumentException("nanosecond timeout value out of range");
    }
    return nanos > 0 && ms >= 0 && ms < Long.MAX_VALUE ? ms + 1 : ms;
  }
}
