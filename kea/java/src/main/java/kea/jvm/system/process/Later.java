package kea.jvm.system.process;

import kea.jvm.binder.Binders;
import kea.jvm.runtime.Clock;

/** Work of the system that waits for the device's clock. */
public final class Later {
  private Later() {}

  /** Runs {@code work} under the system's lock. */
  public static Clock.Alarm after(long millis, Runnable work) {
    return Clock.at(
        Clock.after(millis),
        () -> {
          synchronized (Binders.LOCK) {
            work.run();
          }
        });
  }

  public static void cancel(Clock.Alarm alarmOrNull) {
    if (alarmOrNull != null) {
      alarmOrNull.cancel();
    }
  }
}
