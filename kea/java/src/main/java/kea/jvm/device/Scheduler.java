package kea.jvm.device;

import com.google.common.util.concurrent.Uninterruptibles;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import kea.jvm.process.AndroidProcess;
import kea.jvm.runtime.Clock;
import kea.jvm.system.process.Processes;

/**
 * Moves the clock, but only while no thread of the app can run. Only the control thread uses it.
 */
final class Scheduler {
  /** Longer than the time between the taps of a double tap, and than a pressed state lasts. */
  private static final long LEAST_SETTLING = 400;

  /** Alarms that follow each other this closely are an animation or a chain of work. */
  private static final long BUSY_GAP = 100;

  /** Longer than a fling. What still moves then may move for ever. */
  private static final long MOST_SETTLING = 3000;

  private static final long INPUT_TIMEOUT = 5000;
  private static final long REAL_GRACE = 2000;

  /** Three times Android's limit, since code that the JVM has not compiled yet is slow. */
  private static final long MOST_MAIN_CPU_SECONDS = 15;

  /** After this long, work on other threads goes on while the clock moves. */
  private static final long MOST_BACKGROUND_SECONDS = 20;

  private static final long POLL_MILLIS = 20;

  private final Processes processes;
  private AndroidProcess neverQuiet;
  private boolean wasMoving;
  private boolean isSpent;

  Scheduler(Processes processes) {
    this.processes = processes;
  }

  /** Whether a thread of a dead process still runs. */
  boolean isSpent() {
    return isSpent;
  }

  void endProcess(AndroidProcess.End reason) {
    isSpent |= !processes.end(reason);
  }

  void runFor(long millis) {
    long until = Clock.after(millis);
    awaitQuiet();
    while (Clock.nextDue() <= until) {
      step();
    }
    Clock.advanceTo(until);
  }

  /** Lets the app finish reacting. */
  void settle() {
    long until = Clock.after(wasMoving ? 2 * LEAST_SETTLING : MOST_SETTLING);
    runFor(LEAST_SETTLING);
    while (Clock.nextDue() <= Clock.after(BUSY_GAP) && Clock.uptimeMillis() < until) {
      step();
    }
    wasMoving = Clock.uptimeMillis() >= until;
  }

  /** The result of work on the app's main thread, or null if the process is gone or ends first. */
  <T> T onMainThread(Supplier<T> work) {
    AndroidProcess process = processes.running();
    if (process == null) {
      return null;
    }
    AtomicReference<T> result = new AtomicReference<>();
    CountDownLatch done = new CountDownLatch(1);
    process.post(
        () -> {
          result.set(work.get());
          done.countDown();
        });
    long deadline = Clock.after(INPUT_TIMEOUT);
    while (result.get() == null && processes.running() == process) {
      if (Clock.nextDue() <= deadline) {
        step();
      } else {
        Clock.advanceTo(deadline);
        // It may be waiting by the host's clock, as in a call that was not converted.
        if (!Uninterruptibles.awaitUninterruptibly(done, REAL_GRACE, TimeUnit.MILLISECONDS)) {
          process.freeze("the main thread was blocked for 5 s");
        }
        awaitQuiet();
      }
    }
    return result.get();
  }

  private void step() {
    Clock.advanceTo(Clock.nextDue());
    awaitQuiet();
  }

  private void awaitQuiet() {
    while (processes.running() != null) {
      processes.release();
      AndroidProcess process = processes.running();
      awaitQuiet(process);
      if (process.end().isEmpty()) {
        return;
      }
      endProcess(process.end().get());
    }
  }

  private void awaitQuiet(AndroidProcess process) {
    Thread main = process.mainThread();
    process.napWhileMainWorks();
    if (process.end().isPresent()
        || process != neverQuiet && process.life().awaitQuiet(POLL_MILLIS)) {
      return;
    }
    long began = System.nanoTime();
    long turn = -1;
    long cpuAtTurn = 0;
    while (process.end().isEmpty()) {
      if (process.life().awaitQuiet(process == neverQuiet ? 1 : POLL_MILLIS)) {
        neverQuiet = null;
        return;
      }
      if (process == neverQuiet || seconds(System.nanoTime() - began) >= MOST_BACKGROUND_SECONDS) {
        if (process.life().awaitQuiet(main, POLL_MILLIS)) {
          neverQuiet = process;
          return;
        }
      }
      long cpu = ManagementFactory.getThreadMXBean().getThreadCpuTime(main.getId());
      if (turn != process.turns()) {
        turn = process.turns();
        cpuAtTurn = cpu;
      } else if (seconds(cpu - cpuAtTurn) >= MOST_MAIN_CPU_SECONDS) {
        process.freeze("the main thread was busy for " + MOST_MAIN_CPU_SECONDS + " s");
      }
    }
  }

  private static long seconds(long nanos) {
    return TimeUnit.NANOSECONDS.toSeconds(nanos);
  }
}
