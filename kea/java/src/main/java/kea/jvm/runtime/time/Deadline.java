package kea.jvm.runtime.time;

import java.util.concurrent.TimeUnit;
import kea.jvm.runtime.AppThreads;
import kea.jvm.runtime.Clock;

/** Turns a wait with no limit into one that the virtual clock limits, by interrupting it. */
final class Deadline implements Clock.Mortal {
  /** A call that blocks until it has an answer or is interrupted. */
  interface Wait<T, E extends Exception> {
    T call() throws InterruptedException, E;
  }

  private final Thread waiter = Thread.currentThread();
  private boolean waiting = true;
  private boolean passed;

  private Deadline() {}

  /** The answer of {@code wait}, or {@code otherwise} if {@code ms} pass first. */
  static <T, E extends Exception> T within(long ms, Wait<T, E> wait, T otherwise)
      throws InterruptedException, E {
    AppThreads.checkAlive();
    Deadline deadline = new Deadline();
    Clock.Alarm alarm = Clock.at(Clock.after(ms), deadline);
    try {
      return wait.call();
    } catch (InterruptedException e) {
      if (deadline.disarm()) {
        return otherwise;
      }
      throw e;
    } finally {
      alarm.cancel();
      deadline.disarm();
      AppThreads.checkAlive();
    }
  }

  /** Rounds up, so that a short wait is still a wait. */
  static long millis(long time, TimeUnit unit) {
    long nanos = unit.toNanos(time);
    return nanos <= 0 ? 0 : (nanos - 1) / 1_000_000 + 1;
  }

  @Override
  public synchronized void run() {
    if (waiting && !waiter.isInterrupted()) {
      passed = true;
      AppThreads.interrupt(waiter);
    }
  }

  /** Takes back an interrupt that came from here, and says whether one did. */
  private synchronized boolean disarm() {
    if (waiting && passed) {
      Thread.interrupted();
    }
    waiting = false;
    return passed;
  }
}
