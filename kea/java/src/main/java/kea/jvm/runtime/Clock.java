package kea.jvm.runtime;

import java.time.Instant;
import java.util.Comparator;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** The device's clock. It stands still until {@link #advanceTo} moves it. */
public final class Clock {
  private static final long FIRST_UPTIME = 3_600_000;
  private static final long BOOTED_AT =
      Instant.parse("2026-03-11T10:20:00Z").toEpochMilli() - FIRST_UPTIME;

  /** Later than any run lasts, and early enough that sums with it do not overflow. */
  private static final long LONGEST_DELAY = Long.MAX_VALUE / 4_000_000;

  private static final TreeSet<Alarm> ALARMS =
      new TreeSet<>(Comparator.<Alarm>comparingLong(a -> a.due).thenComparingLong(a -> a.order));
  private static final ThreadLocal<SpinWatch> SPINS = ThreadLocal.withInitial(SpinWatch::new);

  private static volatile long now = FIRST_UPTIME;
  private static long alarmsSet;

  private Clock() {}

  /** Something to do when the clock reaches a time. */
  public static final class Alarm {
    private final long due;
    private final long order;
    private final Runnable action;

    private Alarm(long due, long order, Runnable action) {
      this.due = due;
      this.order = order;
      this.action = action;
    }

    /** Drops the alarm. One that has begun to run is not stopped. */
    public void cancel() {
      synchronized (ALARMS) {
        ALARMS.remove(this);
      }
    }
  }

  /** Milliseconds since boot. An app's thread that spins on this is held until the clock moves. */
  public static long uptimeMillis() {
    if (SPINS.get().spinsAt(now) && AppThreads.includes(Thread.currentThread())) {
      holdUntilMoved();
    }
    return now;
  }

  public static long nanoTime() {
    return uptimeMillis() * 1_000_000;
  }

  public static long currentTimeMillis() {
    return BOOTED_AT + uptimeMillis();
  }

  /** Runs {@code action} in the first {@link #advanceTo} that reaches {@code uptime}. */
  public static Alarm at(long uptime, Runnable action) {
    synchronized (ALARMS) {
      Alarm alarm = new Alarm(uptime, alarmsSet++, action);
      ALARMS.add(alarm);
      return alarm;
    }
  }

  /** The uptime that is {@code ms} from now, for a delay of any size or sign. */
  public static long after(long ms) {
    return now + Math.min(Math.max(ms, 0), LONGEST_DELAY);
  }

  /** When the next alarm is due, or {@code Long.MAX_VALUE} if there is none. */
  public static long nextDue() {
    synchronized (ALARMS) {
      return ALARMS.isEmpty() ? Long.MAX_VALUE : ALARMS.first().due;
    }
  }

  /** Sets the time, never back, and then runs the due alarms in order on this thread. */
  public static void advanceTo(long uptime) {
    synchronized (ALARMS) {
      now = Math.max(now, uptime);
    }
    for (Alarm due = takeDue(); due != null; due = takeDue()) {
      due.action.run();
    }
  }

  /** Goes back to the first time, and drops every alarm. */
  public static void reset() {
    synchronized (ALARMS) {
      ALARMS.clear();
      now = FIRST_UPTIME;
    }
  }

  /** Blocks until the clock has moved by {@code ms}. */
  public static void sleep(long ms) throws InterruptedException {
    Thread sleeper = Thread.currentThread();
    AtomicBoolean over = new AtomicBoolean(ms <= 0);
    Alarm alarm =
        at(
            after(ms),
            () -> {
              over.set(true);
              LockSupport.unpark(sleeper);
            });
    try {
      while (true) {
        AppThreads.checkAlive();
        if (Thread.interrupted()) {
          AppThreads.checkAlive();
          throw new InterruptedException();
        }
        if (over.get()) {
          return;
        }
        LockSupport.park(alarm);
      }
    } finally {
      alarm.cancel();
    }
  }

  /** A process's alarms die with it: they would run its code, and hold on to its classes. */
  static void dropAlarmsOfApp() {
    synchronized (ALARMS) {
      ALARMS.removeIf(alarm -> alarm.action instanceof Mortal);
    }
  }

  /** The action of an alarm that is dropped when the app's process dies. */
  public interface Mortal extends Runnable {}

  private static Alarm takeDue() {
    synchronized (ALARMS) {
      return ALARMS.isEmpty() || ALARMS.first().due > now ? null : ALARMS.pollFirst();
    }
  }

  private static void holdUntilMoved() {
    boolean interrupted = Thread.interrupted();
    try {
      sleep(1);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
