package kea.jvm.system.process;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import kea.jvm.binder.Binders;
import kea.jvm.process.AndroidProcess;

/**
 * Starts and ends the app's process. Components that the manifest puts in other processes run in
 * this one too.
 */
public final class Processes {
  private static final int FIRST_PID = 4000;

  private final long seed;
  private final List<Consumer<AndroidProcess.End>> mourners = new ArrayList<>();
  private volatile AndroidProcess running;
  private boolean hasStarted;
  private int started;

  public Processes(long seed) {
    this.seed = seed;
  }

  /** Counts on, so that no process draws the values of one whose data it finds. */
  public void inherit(Processes saved) {
    started = saved.started;
  }

  /** The process, or null. */
  public AndroidProcess running() {
    return running;
  }

  /** Sends an order, and starts the process for it if need be. */
  public void start(AndroidProcess.Order order) {
    if (running == null) {
      started++;
      running = new AndroidProcess(FIRST_PID + started, seed + started);
      hasStarted = false;
    }
    running.send(order);
  }

  /** Lets a new process run. The control thread calls this, so that no alarm races with it. */
  public void release() {
    if (running != null && !hasStarted) {
      hasStarted = true;
      running.start();
    }
  }

  /** Sends an order if the process runs. */
  public void send(AndroidProcess.Order order) {
    if (running != null) {
      running.send(order);
    }
  }

  /** Adds what to do after each process has ended, and at a force-stop even if none ran. */
  public void onEnd(Consumer<AndroidProcess.End> mourner) {
    mourners.add(mourner);
  }

  /**
   * Ends the process. Only the control thread may call this, and not under the system's lock.
   *
   * @return false if something of the process is left
   */
  public boolean end(AndroidProcess.End reason) {
    boolean isClean = true;
    if (running != null) {
      running.doom(reason);
      isClean = running.reap();
    }
    synchronized (Binders.LOCK) {
      running = null;
      mourners.forEach(mourner -> mourner.accept(reason));
    }
    return isClean;
  }
}
