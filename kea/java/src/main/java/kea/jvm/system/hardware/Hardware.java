package kea.jvm.system.hardware;

import android.app.admin.DeviceAdminInfo;
import android.app.admin.DevicePolicyManager;
import android.content.ComponentName;
import android.content.Context;
import android.content.Intent;
import android.hardware.display.WifiDisplayStatus;
import android.net.ConnectivityManager;
import android.net.wifi.WifiManager;
import android.os.BatteryManager;
import android.os.BatteryProperty;
import java.util.List;
import java.util.Map;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.process.Blame;
import kea.jvm.system.broadcast.Broadcasts;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.permission.Permissions;
import kea.jvm.system.process.Processes;

/** The radios and the sound of a phone that has no SIM, no fix, no Bluetooth and no NFC. */
public final class Hardware {
  private Hardware() {}

  public static void install(
      Binders binders,
      Processes processes,
      Permissions permissions,
      InstalledApp app,
      Connection connection) {
    binders.omit("bluetooth_manager", Context.NFC_SERVICE);
    binders.serve(
        Context.CONNECTIVITY_SERVICE, new ConnectivityService(processes, permissions, connection));
    binders.serve(Context.WIFI_SERVICE, new WifiService(permissions, app.targetSdk(), connection));
    binders.serve(Context.LOCATION_SERVICE, new LocationService(processes, permissions));
    binders.serve(Context.AUDIO_SERVICE, new AudioService());
    binders.serve(Context.MEDIA_SESSION_SERVICE, new MediaSessions());
    binders.serve(Context.MEDIA_METRICS_SERVICE, new MediaMetrics());
    binders.serve(Context.MEDIA_ROUTER_SERVICE, new NoRoutes());
    binders.serve(Context.DISPLAY_SERVICE, new NoWifiDisplay());
    binders.serve(Context.USB_SERVICE, new NothingPlugged());
    binders.serve(Context.DEVICE_POLICY_SERVICE, new NoAdministrator());
    binders.serve(Context.WALLPAPER_SERVICE, new WallpaperService(permissions));
    binders.serve("batteryproperties", new Battery());
    binders.serve("batterystats", new Charger());
    Telephony.install(binders, permissions, app.targetSdk());
  }

  /** The sticky broadcasts from which a new receiver learns the state of the network. */
  public static void announceNetwork(Broadcasts broadcasts, Connection connection) {
    broadcasts.sendSticky(
        new Intent(WifiManager.WIFI_STATE_CHANGED_ACTION)
            .addFlags(Intent.FLAG_RECEIVER_REGISTERED_ONLY)
            .putExtra(WifiManager.EXTRA_WIFI_STATE, WifiManager.WIFI_STATE_ENABLED));
    if (connection.isOnline()) {
      broadcasts.sendSticky(connectivity(true));
    }
    connection.onChange(() -> broadcasts.sendSticky(connectivity(connection.isOnline())));
  }

  /** An app that targets Android 7 or later gets it only while it runs. */
  private static Intent connectivity(boolean isOnline) {
    Intent intent =
        new Intent(ConnectivityManager.CONNECTIVITY_ACTION)
            .addFlags(Intent.FLAG_RECEIVER_REGISTERED_ONLY)
            .putExtra(ConnectivityManager.EXTRA_NETWORK_TYPE, ConnectivityManager.TYPE_WIFI)
            .putExtra(
                ConnectivityManager.EXTRA_NETWORK_INFO,
                ConnectivityService.describe(ConnectivityManager.TYPE_WIFI, isOnline));
    return isOnline ? intent : intent.putExtra(ConnectivityManager.EXTRA_NO_CONNECTIVITY, true);
  }

  @Ignores({
    "registerClientAsUser",
    "unregisterClient",
    "registerClientGroupId",
    "getState",
    "isPlaybackActive",
    "setDiscoveryRequest",
    "setSelectedRoute",
    "setBluetoothA2dpOn"
  })
  private static final class NoRoutes {}

  @Ignores({"startWifiDisplayScan", "stopWifiDisplayScan"})
  private static final class NoWifiDisplay {
    @Call
    WifiDisplayStatus getWifiDisplayStatus() {
      return new WifiDisplayStatus();
    }
  }

  @Ignores({"getDeviceList", "getCurrentAccessory"})
  private static final class NothingPlugged {}

  @Ignores({
    "isAdminActive",
    "getDeviceOwnerComponent",
    "getProfileOwnerAsUser",
    "getCameraDisabled",
    "removeActiveAdmin"
  })
  private static final class NoAdministrator {
    @Call
    List<ComponentName> getActiveAdmins() {
      return null;
    }

    @Call
    int getStorageEncryptionStatus() {
      return DevicePolicyManager.ENCRYPTION_STATUS_ACTIVE_PER_USER;
    }

    @Call
    void lockNow() {
      throw refusal(DeviceAdminInfo.USES_POLICY_FORCE_LOCK);
    }

    @Call
    void wipeDataWithReason() {
      throw refusal(DeviceAdminInfo.USES_POLICY_WIPE_DATA);
    }

    @Call
    void setCameraDisabled() {
      throw refusal(DeviceAdminInfo.USES_POLICY_DISABLE_CAMERA);
    }

    private static SecurityException refusal(int policy) {
      return Blame.onApp(
          new SecurityException(
              "No active admin owned by uid %d for policy #%d"
                  .formatted(InstalledApp.UID, policy)));
    }
  }

  /** Full, and on the charger. */
  private static final class Battery {
    private static final int MICROAMPERE_HOURS = 3_000_000;

    @Call
    int getProperty(int id, BatteryProperty out) {
      Map<Integer, Integer> values =
          Map.of(
              BatteryManager.BATTERY_PROPERTY_CAPACITY,
              100,
              BatteryManager.BATTERY_PROPERTY_STATUS,
              BatteryManager.BATTERY_STATUS_FULL,
              BatteryManager.BATTERY_PROPERTY_CHARGE_COUNTER,
              MICROAMPERE_HOURS);
      out.setLong(values.getOrDefault(id, 0));
      return 0;
    }
  }

  @Ignores("computeChargeTimeRemaining")
  private static final class Charger {
    @Call
    boolean isCharging() {
      return true;
    }
  }
}
