package kea.jvm.system.hardware;

import android.Manifest;
import android.net.DhcpInfo;
import android.net.wifi.ScanResult;
import android.net.wifi.SupplicantState;
import android.net.wifi.WifiInfo;
import android.net.wifi.WifiManager;
import android.os.Build;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.system.permission.Permissions;

/** {@code IWifiManager}: the radio is on, and a scan finds nothing. */
@Ignores({
  "getVerboseLoggingLevel",
  "isScanAlwaysAvailable",
  "updateWifiLockWorkSource",
  "acquireMulticastLock",
  "releaseMulticastLock"
})
final class WifiService {
  private static final int STRONG_SIGNAL = -50;

  private final Permissions permissions;
  private final int targetSdk;
  private final Connection connection;

  WifiService(Permissions permissions, int targetSdk, Connection connection) {
    this.permissions = permissions;
    this.targetSdk = targetSdk;
    this.connection = connection;
  }

  private void enforce(String permission) {
    permissions.enforce("WifiService", permission);
  }

  @Call
  int getWifiEnabledState() {
    enforce(Manifest.permission.ACCESS_WIFI_STATE);
    return WifiManager.WIFI_STATE_ENABLED;
  }

  @Call
  int getWifiApEnabledState() {
    enforce(Manifest.permission.ACCESS_WIFI_STATE);
    return WifiManager.WIFI_AP_STATE_DISABLED;
  }

  /** Only an older app may ask, and the user is taken to refuse turning it off. */
  @Call
  boolean setWifiEnabled(String packageName, boolean isOn) {
    enforce(Manifest.permission.CHANGE_WIFI_STATE);
    return isOn && targetSdk < Build.VERSION_CODES.Q;
  }

  @Call
  WifiInfo getConnectionInfo() {
    enforce(Manifest.permission.ACCESS_WIFI_STATE);
    boolean isOnline = connection.isOnline();
    WifiInfo info = new WifiInfo();
    info.setSupplicantState(isOnline ? SupplicantState.COMPLETED : SupplicantState.DISCONNECTED);
    if (isOnline) {
      info.setBSSID(WifiInfo.DEFAULT_MAC_ADDRESS);
      info.setRssi(STRONG_SIGNAL);
      info.setInetAddress(InetAddress.getLoopbackAddress());
    }
    return info;
  }

  @Call
  DhcpInfo getDhcpInfo() {
    enforce(Manifest.permission.ACCESS_WIFI_STATE);
    return new DhcpInfo();
  }

  @Call
  List<ScanResult> getScanResults() {
    enforce(Manifest.permission.ACCESS_WIFI_STATE);
    return new ArrayList<>();
  }

  /** Null stands for an empty list. */
  @Call
  com.android.wifi.x.com.android.modules.utils.ParceledListSlice<?> getConfiguredNetworks() {
    enforce(Manifest.permission.ACCESS_WIFI_STATE);
    return null;
  }

  /** It fails, as one does that is throttled. */
  @Call
  boolean startScan() {
    enforce(Manifest.permission.CHANGE_WIFI_STATE);
    return false;
  }

  @Call
  boolean acquireWifiLock() {
    enforce(Manifest.permission.WAKE_LOCK);
    return true;
  }

  @Call
  boolean releaseWifiLock() {
    return acquireWifiLock();
  }
}
