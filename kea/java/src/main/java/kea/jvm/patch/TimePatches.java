package kea.jvm.patch;

import android.view.DisplayEventReceiver;
import android.view.DisplayEventReceiver.VsyncEventData;
import kea.jvm.link.Patch;
import kea.jvm.runtime.Clock;
import kea.jvm.system.display.Screen;

/** Puts the framework on the device's clock. */
final class TimePatches {
  private TimePatches() {}

  @Patch("android.os.SystemClock")
  static final class Clocks {
    public static long uptimeMillis() {
      return Clock.uptimeMillis();
    }

    public static long uptimeNanos() {
      return Clock.nanoTime();
    }

    public static long elapsedRealtime() {
      return Clock.uptimeMillis();
    }

    public static long elapsedRealtimeNanos() {
      return Clock.nanoTime();
    }

    public static long currentThreadTimeMillis() {
      return Clock.uptimeMillis();
    }

    public static long currentTimeMicro() {
      return Clock.currentTimeMillis() * 1000;
    }

    public static void sleep(long millis) {
      long until = Clock.after(millis);
      boolean wasInterrupted = false;
      while (Clock.uptimeMillis() < until) {
        try {
          Clock.sleep(until - Clock.uptimeMillis());
        } catch (InterruptedException e) {
          wasInterrupted = true;
        }
      }
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Patch("android.view.DisplayEventReceiver")
  static final class Vsync {
    private static final long NANOS = 1_000_000;

    public static void scheduleVsync(DisplayEventReceiver receiver) {
      long due = (Clock.uptimeMillis() / Screen.FRAME_MILLIS + 1) * Screen.FRAME_MILLIS;
      VsyncEventData data = getLatestVsyncEventData();
      Clock.Mortal pulse = () -> receiver.onVsync(due * NANOS, 0, 0, data);
      Clock.at(due, pulse);
    }

    public static VsyncEventData getLatestVsyncEventData() {
      try {
        var constructor = VsyncEventData.class.getDeclaredConstructor();
        constructor.setAccessible(true);
        VsyncEventData data = constructor.newInstance();
        data.frameInterval = Screen.FRAME_MILLIS * NANOS;
        data.frameTimelinesLength = 1;
        return data;
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
