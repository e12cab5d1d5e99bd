package kea.jvm.system.broadcast;

import android.content.Intent;
import android.os.BatteryManager;
import kea.jvm.runtime.Clock;
import kea.jvm.system.activity.Lifecycles;
import kea.jvm.system.process.Later;

/** What a phone announces by itself: its battery, the minutes, and turns of the display. */
public final class SystemBroadcasts {
  private static final long MINUTE = 60_000;

  private SystemBroadcasts() {}

  public static void start(Broadcasts broadcasts, Lifecycles lifecycles) {
    broadcasts.sendSticky(battery());
    lifecycles.onReconfigure(
        () -> broadcasts.send(toRegistered(Intent.ACTION_CONFIGURATION_CHANGED)));
    awaitMinute(broadcasts);
  }

  private static void awaitMinute(Broadcasts broadcasts) {
    Later.after(
        MINUTE - Clock.currentTimeMillis() % MINUTE,
        () -> {
          broadcasts.send(toRegistered(Intent.ACTION_TIME_TICK));
          awaitMinute(broadcasts);
        });
  }

  /** Full, and on the charger. */
  private static Intent battery() {
    return toRegistered(Intent.ACTION_BATTERY_CHANGED)
        .putExtra(BatteryManager.EXTRA_PRESENT, true)
        .putExtra(BatteryManager.EXTRA_STATUS, BatteryManager.BATTERY_STATUS_FULL)
        .putExtra(BatteryManager.EXTRA_HEALTH, BatteryManager.BATTERY_HEALTH_GOOD)
        .putExtra(BatteryManager.EXTRA_PLUGGED, BatteryManager.BATTERY_PLUGGED_AC)
        .putExtra(BatteryManager.EXTRA_LEVEL, 100)
        .putExtra(BatteryManager.EXTRA_SCALE, 100)
        .putExtra(BatteryManager.EXTRA_BATTERY_LOW, false)
        .putExtra(BatteryManager.EXTRA_VOLTAGE, 4200)
        .putExtra(BatteryManager.EXTRA_TEMPERATURE, 250)
        .putExtra(BatteryManager.EXTRA_TECHNOLOGY, "Li-ion");
  }

  private static Intent toRegistered(String action) {
    return new Intent(action).addFlags(Intent.FLAG_RECEIVER_REGISTERED_ONLY);
  }
}
