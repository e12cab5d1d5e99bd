package kea.jvm.process;

import android.app.ActivityThread;
import android.app.IApplicationThread;
import android.os.Handler;
import android.os.Looper;
import android.os.RemoteException;
import android.util.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import kea.jvm.record.DeviceLog;
import kea.jvm.record.Events;
import kea.jvm.record.MadeUp;
import kea.jvm.runtime.AppProcess;
import kea.jvm.runtime.Clock;
import kea.jvm.runtime.RightOfWay;

/** One process of the app, in which Android's own {@code ActivityThread} runs. */
public final class AndroidProcess {
  /** Why a process ends. */
  public enum End {
    /** It crashed, froze or needed what the device lacks. */
    FAILED,
    /** It ended itself, or the system took its memory. */
    KILLED,
    FORCE_STOPPED
  }

  /** A one-way call from the system into the app. */
  public interface Order {
    void give(IApplicationThread app) throws RemoteException;
  }

  private static final long NAP_NANOS = 2_000_000;
  private static final int MOST_NAPS = 250;

  private final int pid;
  private final AppProcess life;
  private final Thread mainThread;
  private final AtomicReference<End> end = new AtomicReference<>();
  private final List<Order> orders = new ArrayList<>();
  private volatile IApplicationThread app;
  private volatile Handler main;
  private volatile Thread controlThread;
  private volatile boolean isMainAwake = true;
  private final AtomicLong turns = new AtomicLong();

  public AndroidProcess(int pid, long seed) {
    this.pid = pid;
    life = AppProcess.start(Layout.APP_CLASSES, Layout.APK, seed, this::fail, this::exit);
    mainThread = life.newMainThread(() -> ActivityThread.main(new String[0]));
    DeviceLog.setPid(pid);
  }

  public void start() {
    // The model uses the framework too, and may have left something in it.
    Zygote.restore();
    controlThread = Thread.currentThread();
    RightOfWay.wake(mainThread);
    mainThread.start();
  }

  public int pid() {
    return pid;
  }

  public AppProcess life() {
    return life;
  }

  public Thread mainThread() {
    return mainThread;
  }

  /** How often the main thread has come back to its looper. */
  public long turns() {
    return turns.get();
  }

  /** The looper of a thread has been woken, or is about to sleep. */
  public void noteLooper(Thread thread, boolean isAwake) {
    if (thread == mainThread) {
      isMainAwake = isAwake;
      if (isAwake) {
        RightOfWay.wake(thread);
      } else {
        RightOfWay.rest();
        LockSupport.unpark(controlThread);
      }
    }
  }

  /** Sleeps while the main thread works, which costs far less than asking the kernel. */
  public void napWhileMainWorks() {
    for (int nap = 0; isMainAwake && nap < MOST_NAPS; nap++) {
      LockSupport.parkNanos(NAP_NANOS);
      if (mainThread.getState() != Thread.State.RUNNABLE) {
        return;
      }
    }
  }

  public void countTurn() {
    if (Thread.currentThread() == mainThread) {
      turns.incrementAndGet();
    }
  }

  /** Called on the main thread, once it has a looper. */
  public void attach(IApplicationThread thread) {
    app = thread;
    main = Handler.createAsync(Looper.myLooper());
  }

  /**
   * Delivers an order on the main thread, once the app has done what it can do without it. Waiting
   * for that makes the order of events the same in every run.
   */
  public void send(Order order) {
    synchronized (orders) {
      orders.add(order);
      if (orders.size() == 1) {
        Clock.at(Clock.after(1), this::deliver);
      }
    }
  }

  public void post(Runnable work) {
    send(thread -> work.run());
  }

  private void deliver() {
    if (end.get() != null) {
      return;
    }
    if (main == null) {
      Clock.at(Clock.after(1), this::deliver);
      return;
    }
    List<Order> due;
    synchronized (orders) {
      due = List.copyOf(orders);
      orders.clear();
    }
    main.post(() -> due.forEach(this::give));
  }

  private void give(Order order) {
    try {
      order.give(app);
    } catch (RemoteException e) {
      throw new IllegalStateException("a call within one process failed", e);
    }
  }

  /** Why the process is to end, once that is so. */
  public Optional<End> end() {
    return Optional.ofNullable(end.get());
  }

  public void doom(End reason) {
    end.compareAndSet(null, reason);
  }

  private void exit() {
    doom(End.KILLED);
  }

  private void fail(Throwable error) {
    Optional<String> need = Blame.need(error);
    if (need.isPresent()) {
      lack(need.get(), error);
    } else if (end.compareAndSet(null, End.FAILED)) {
      String stack = Stacks.of(error, false);
      String head = "FATAL EXCEPTION: " + Thread.currentThread().getName() + "\n";
      DeviceLog.add(Log.ERROR, "AndroidRuntime", head + stack);
      Events.crash(stack);
    }
  }

  /** Ends the process for want of something that a phone has. */
  public void lack(String need, Throwable where) {
    if (end.compareAndSet(null, End.FAILED)) {
      Events.unsupported(need, Stacks.nearestAppFrame(where), Stacks.of(where, true));
    }
  }

  /** As above, for a need that no code threw. */
  public void lack(String need, String activity) {
    if (end.compareAndSet(null, End.FAILED)) {
      Events.unsupported(need, activity, "");
    }
  }

  /** Ends the process because its main thread does not answer. */
  public void freeze(String reason) {
    if (end.compareAndSet(null, End.FAILED)) {
      Events.anr(reason, Stacks.of(mainThread.getStackTrace(), false));
    }
  }

  /**
   * Ends the threads, and frees what the process held.
   *
   * @return false if something of it is left
   */
  public boolean reap() {
    boolean isClean = life.kill();
    Zygote.restore();
    MadeUp.endProcess();
    return isClean;
  }
}
