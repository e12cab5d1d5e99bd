package kea.jvm.patch;

import android.os.MessageQueue;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import kea.jvm.link.Patch;
import kea.jvm.process.AndroidProcess;
import kea.jvm.process.Zygote;
import kea.jvm.record.MadeUp;
import kea.jvm.runtime.AppProcess;
import kea.jvm.runtime.Clock;
import kea.jvm.runtime.RightOfWay;
import kea.jvm.system.SystemServer;

/** The native half of a message queue: it sleeps until it is woken or the clock reaches a time. */
@Patch("android.os.MessageQueue")
final class LooperPatch {
  /** A looper that never runs out of messages must still let time pass. */
  private static final int MOST_MESSAGES_AT_ONCE = 500;

  private static final int BREATH_MILLIS = 16;
  private static final AtomicLong LAST_HANDLE = new AtomicLong();
  private static final Map<Long, Sleeper> SLEEPERS = new ConcurrentHashMap<>();

  static {
    Zygote.afterEachProcess(SLEEPERS::clear);
  }

  private static final class Sleeper implements RightOfWay.Looper {
    private final Thread thread = Thread.currentThread();
    private final AndroidProcess process = SystemServer.current().processes.running();
    private final AtomicBoolean isWoken = new AtomicBoolean();
    private volatile boolean isPolling;
    private long instant;
    private int pollsAtInstant;

    void wake() {
      process.noteLooper(thread, true);
      isWoken.set(true);
      LockSupport.unpark(thread);
    }

    void poll(int timeout) {
      process.countTurn();
      long now = Clock.uptimeMillis();
      pollsAtInstant = now == instant ? pollsAtInstant + 1 : 0;
      instant = now;
      if (pollsAtInstant > MOST_MESSAGES_AT_ONCE) {
        TimePatches.Clocks.sleep(BREATH_MILLIS);
      } else if (timeout != 0) {
        sleep(timeout);
      }
    }

    private void sleep(int timeout) {
      Clock.Alarm alarm =
          timeout < 0 ? null : Clock.at(Clock.after(timeout), (Clock.Mortal) this::wake);
      boolean wasInterrupted = false;
      isPolling = true;
      try {
        while (!isWoken.getAndSet(false)) {
          wasInterrupted |= Thread.interrupted();
          AppProcess.checkAlive();
          process.noteLooper(thread, false);
          LockSupport.park(this);
        }
        process.noteLooper(thread, true);
      } finally {
        isPolling = false;
        if (alarm != null) {
          alarm.cancel();
        }
        if (wasInterrupted) {
          thread.interrupt();
        }
      }
    }
  }

  private LooperPatch() {}

  public static long nativeInit() {
    long handle = LAST_HANDLE.incrementAndGet();
    SLEEPERS.put(handle, new Sleeper());
    return handle;
  }

  public static void nativeDestroy(long handle) {
    SLEEPERS.remove(handle);
  }

  public static void nativePollOnce(MessageQueue queue, long handle, int timeout) {
    AppProcess.checkAlive();
    MadeUp.endTurn();
    SLEEPERS.get(handle).poll(timeout);
    AppProcess.checkAlive();
  }

  public static void nativeWake(long handle) {
    Sleeper sleeper = SLEEPERS.get(handle);
    if (sleeper != null) {
      sleeper.wake();
    }
  }

  public static boolean nativeIsPolling(long handle) {
    Sleeper sleeper = SLEEPERS.get(handle);
    return sleeper != null && sleeper.isPolling;
  }
}
