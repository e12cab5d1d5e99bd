package kea.jvm.system.schedule;

import android.Manifest;
import android.content.Context;
import android.os.PowerManager;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.system.permission.Permissions;

/** {@code IPowerManager}: the screen is always on, so a wake lock changes nothing. */
@Ignores({
  "releaseWakeLock", "updateWakeLockWorkSource", "updateWakeLockCallback", "isPowerSaveMode",
  "isDeviceIdleMode", "isLightDeviceIdleMode", "isLowPowerStandbyEnabled", "userActivity"
})
public final class Power {
  private final Permissions permissions;

  private Power(Permissions permissions) {
    this.permissions = permissions;
  }

  public static void install(Binders binders, Permissions permissions) {
    binders.serve(Context.POWER_SERVICE, new Power(permissions));
    binders.serve(Context.DEVICE_IDLE_CONTROLLER, new NoExemptions());
    binders.serve(Context.THERMAL_SERVICE, new Cool());
  }

  @Call
  void acquireWakeLock() {
    permissions.enforce("acquireWakeLock", Manifest.permission.WAKE_LOCK);
  }

  @Call
  boolean isWakeLockLevelSupported(int level) {
    return level != PowerManager.PROXIMITY_SCREEN_OFF_WAKE_LOCK;
  }

  @Call
  boolean isInteractive() {
    return true;
  }

  @Call
  boolean isDisplayInteractive() {
    return true;
  }

  @Ignores({"isPowerSaveWhitelistApp", "isPowerSaveWhitelistExceptIdleApp"})
  private static final class NoExemptions {}

  @Ignores("getCurrentThermalStatus")
  private static final class Cool {}
}
