package kea.jvm.runtime.time;

import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Delayed;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import kea.jvm.runtime.Clock;
import kea.jvm.runtime.Replaces;

/** A scheduled pool whose tasks wait on the virtual clock, and join its queue only when due. */
@Replaces(ScheduledThreadPoolExecutor.class)
public class VirtualScheduler extends ScheduledThreadPoolExecutor {
  private final Set<Task<?>> waiting = ConcurrentHashMap.newKeySet();
  private final AtomicLong tasksMade = new AtomicLong();
  private volatile boolean closing;

  public VirtualScheduler(int size) {
    super(size);
  }

  public VirtualScheduler(int size, ThreadFactory factory) {
    super(size, factory);
  }

  public VirtualScheduler(int size, RejectedExecutionHandler handler) {
    super(size, handler);
  }

  public VirtualScheduler(int size, ThreadFactory factory, RejectedExecutionHandler handler) {
    super(size, factory, handler);
  }

  @Replaces(Executors.class)
  public static ScheduledExecutorService newScheduledThreadPool(int size) {
    return new VirtualScheduler(size);
  }

  @Replaces(Executors.class)
  public static ScheduledExecutorService newScheduledThreadPool(int size, ThreadFactory factory) {
    return new VirtualScheduler(size, factory);
  }

  @Replaces(Executors.class)
  public static ScheduledExecutorService newSingleThreadScheduledExecutor() {
    return Executors.unconfigurableScheduledExecutorService(new VirtualScheduler(1));
  }

  @Replaces(Executors.class)
  public static ScheduledExecutorService newSingleThreadScheduledExecutor(ThreadFactory factory) {
    return Executors.unconfigurableScheduledExecutorService(new VirtualScheduler(1, factory));
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable job, long delay, TimeUnit unit) {
    return admit(new Task<>(Executors.callable(job), 0, false), delay, unit);
  }

  @Override
  public <V> ScheduledFuture<V> schedule(Callable<V> job, long delay, TimeUnit unit) {
    return admit(new Task<>(job, 0, false), delay, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable job, long delay, long period, TimeUnit unit) {
    return admit(new Task<>(Executors.callable(job), positive(period, unit), true), delay, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable job, long delay, long period, TimeUnit unit) {
    return admit(new Task<>(Executors.callable(job), positive(period, unit), false), delay, unit);
  }

  /** As in the JDK, tasks that wait to run once still do. */
  @Override
  public void shutdown() {
    closing = true;
    for (Task<?> task : waiting) {
      if (task.isPeriodic() || !getExecuteExistingDelayedTasksAfterShutdownPolicy()) {
        task.cancel(false);
      }
    }
    closeIfDrained();
  }

  @Override
  public List<Runnable> shutdownNow() {
    closing = true;
    List<Runnable> neverRun = super.shutdownNow();
    for (Task<?> task : waiting) {
      neverRun.add(task);
      task.stopWaiting();
    }
    return neverRun;
  }

  @Override
  public boolean isShutdown() {
    return closing;
  }

  private <V> Task<V> admit(Task<V> task, long delay, TimeUnit unit) {
    if (closing) {
      getRejectedExecutionHandler().rejectedExecution(task, this);
      return task;
    }
    // The thread is made now and not by the alarm, so that it joins the caller's process.
    if (getCorePoolSize() == 0 || allowsCoreThreadTimeOut()) {
      keepOneThread();
    }
    prestartCoreThread();
    task.runAt(Clock.after(Deadline.millis(delay, unit)));
    return task;
  }

  private void keepOneThread() {
    allowCoreThreadTimeOut(false);
    setCorePoolSize(Math.max(1, getCorePoolSize()));
  }

  /** Only the queue is touched: the alarm's thread must not make workers or run the app's code. */
  private void enqueue(Task<?> task) {
    super.getQueue().add(task);
  }

  private void closeIfDrained() {
    if (closing && waiting.isEmpty()) {
      super.shutdown();
    }
  }

  private static long positive(long period, TimeUnit unit) {
    if (period <= 0) {
      throw new IllegalArgumentException();
    }
    return Deadline.millis(period, unit);
  }

  private final class Task<V> extends FutureTask<V> implements RunnableScheduledFuture<V> {
    private final long order = tasksMade.getAndIncrement();
    private final long period;
    private final boolean fixedRate;
    private volatile long due;
    private volatile Clock.Alarm alarm;

    Task(Callable<V> job, long period, boolean fixedRate) {
      super(job);
      this.period = period;
      this.fixedRate = fixedRate;
    }

    void runAt(long uptime) {
      due = uptime;
      if (uptime <= Clock.after(0)) {
        enqueue(this);
        return;
      }
      waiting.add(this);
      alarm = Clock.at(uptime, (Clock.Mortal) () -> enqueue(this));
    }

    void stopWaiting() {
      Clock.Alarm set = alarm;
      if (set != null) {
        set.cancel();
      }
      waiting.remove(this);
    }

    @Override
    public void run() {
      waiting.remove(this);
      if (!isPeriodic()) {
        super.run();
      } else if (closing) {
        cancel(false);
      } else if (runAndReset()) {
        runAt(fixedRate ? due + Clock.after(period) - Clock.after(0) : Clock.after(period));
      }
    }

    @Override
    protected void done() {
      stopWaiting();
      closeIfDrained();
    }

    @Override
    public boolean isPeriodic() {
      return period > 0;
    }

    @Override
    public long getDelay(TimeUnit unit) {
      return unit.convert(due - Clock.after(0), TimeUnit.MILLISECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
      if (other instanceof Task<?> task) {
        return due != task.due ? Long.compare(due, task.due) : Long.compare(order, task.order);
      }
      return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }
  }
}
