package kea.jvm.runtime.time;

import java.lang.reflect.Field;
import java.util.Date;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;
import kea.jvm.runtime.Clock;
import kea.jvm.runtime.Internals;
import kea.jvm.runtime.Replaces;

/** A timer on the virtual clock. It keeps a task's state where the task's own methods look. */
@Replaces(Timer.class)
public class VirtualTimer extends Timer {
  private static final Field LOCK = Internals.field(TimerTask.class, "lock");
  private static final Field STATE = Internals.field(TimerTask.class, "state");
  private static final Field TIME = Internals.field(TimerTask.class, "nextExecutionTime");
  private static final Integer NEW = 0;
  private static final Integer SCHEDULED = 1;
  private static final Integer EXECUTED = 2;

  private final VirtualScheduler scheduler;

  public VirtualTimer() {
    this(false);
  }

  public VirtualTimer(boolean daemon) {
    this("Timer", daemon);
  }

  public VirtualTimer(String name) {
    this(name, false);
  }

  public VirtualTimer(String name, boolean daemon) {
    super(name, daemon);
    super.cancel();
    scheduler = new VirtualScheduler(1, (Runnable worker) -> new Thread(worker, name));
    scheduler.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  @Override
  public void schedule(TimerTask task, long delay) {
    add(task, after(delay), 0, false);
  }

  @Override
  public void schedule(TimerTask task, Date time) {
    add(task, time.getTime(), 0, false);
  }

  @Override
  public void schedule(TimerTask task, long delay, long period) {
    add(task, after(delay), positive(period), false);
  }

  @Override
  public void schedule(TimerTask task, Date first, long period) {
    add(task, first.getTime(), positive(period), false);
  }

  @Override
  public void scheduleAtFixedRate(TimerTask task, long delay, long period) {
    add(task, after(delay), positive(period), true);
  }

  @Override
  public void scheduleAtFixedRate(TimerTask task, Date first, long period) {
    add(task, first.getTime(), positive(period), true);
  }

  @Override
  public void cancel() {
    close();
  }

  private synchronized void close() {
    scheduler.shutdown();
  }

  private synchronized void add(TimerTask task, long time, long period, boolean fixedRate) {
    if (time < 0) {
      throw new IllegalArgumentException("Illegal execution time.");
    }
    if (scheduler.isShutdown()) {
      throw new IllegalStateException("Timer already cancelled.");
    }
    synchronized (Internals.get(LOCK, task)) {
      if (!NEW.equals(Internals.get(STATE, task))) {
        throw new IllegalStateException("Task already scheduled or cancelled");
      }
      Internals.set(STATE, task, SCHEDULED);
    }
    runAt(task, time, period, fixedRate);
  }

  private synchronized void runAt(TimerTask task, long time, long period, boolean fixedRate) {
    if (!scheduler.isShutdown()) {
      long delay = time - Clock.currentTimeMillis();
      scheduler.schedule(() -> fire(task, time, period, fixedRate), delay, TimeUnit.MILLISECONDS);
    }
  }

  private void fire(TimerTask task, long time, long period, boolean fixedRate) {
    synchronized (Internals.get(LOCK, task)) {
      if (scheduler.isShutdown() || !SCHEDULED.equals(Internals.get(STATE, task))) {
        return;
      }
      Internals.set(TIME, task, time);
      Internals.set(STATE, task, period == 0 ? EXECUTED : SCHEDULED);
    }
    if (period > 0) {
      runAt(task, (fixedRate ? time : Clock.currentTimeMillis()) + period, period, fixedRate);
    }
    try {
      task.run();
    } catch (Throwable error) {
      // A pool would keep this to itself, where a timer's thread dies of it.
      close();
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, error);
    }
  }

  private static long after(long delay) {
    if (delay < 0) {
      throw new IllegalArgumentException("Negative delay.");
    }
    return Clock.currentTimeMillis() + delay;
  }

  private static long positive(long period) {
    if (period <= 0) {
      throw new IllegalArgumentException("Non-positive period.");
    }
    return Math.min(period, Long.MAX_VALUE / 2);
  }
}
