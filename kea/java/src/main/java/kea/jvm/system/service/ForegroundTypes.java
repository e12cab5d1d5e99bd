package kea.jvm.system.service;

import android.Manifest;
import android.app.InvalidForegroundServiceTypeException;
import android.app.MissingForegroundServiceTypeException;
import android.content.pm.ServiceInfo;
import android.os.Build;
import java.util.Map;
import java.util.TreeMap;
import kea.jvm.process.Blame;
import kea.jvm.system.packages.InstalledApp;

/** What an app's manifest must declare before a service may enter the foreground. */
final class ForegroundTypes {
  private static final String PERMISSION = Manifest.permission.FOREGROUND_SERVICE;

  /** The end of the name of each type's permission. */
  private static final Map<Integer, String> SUFFIXES =
      new TreeMap<>(
          Map.of(
              ServiceInfo.FOREGROUND_SERVICE_TYPE_DATA_SYNC, "_DATA_SYNC",
              ServiceInfo.FOREGROUND_SERVICE_TYPE_MEDIA_PLAYBACK, "_MEDIA_PLAYBACK",
              ServiceInfo.FOREGROUND_SERVICE_TYPE_PHONE_CALL, "_PHONE_CALL",
              ServiceInfo.FOREGROUND_SERVICE_TYPE_LOCATION, "_LOCATION",
              ServiceInfo.FOREGROUND_SERVICE_TYPE_CONNECTED_DEVICE, "_CONNECTED_DEVICE",
              ServiceInfo.FOREGROUND_SERVICE_TYPE_MEDIA_PROJECTION, "_MEDIA_PROJECTION",
              ServiceInfo.FOREGROUND_SERVICE_TYPE_CAMERA, "_CAMERA",
              ServiceInfo.FOREGROUND_SERVICE_TYPE_MICROPHONE, "_MICROPHONE",
              ServiceInfo.FOREGROUND_SERVICE_TYPE_HEALTH, "_HEALTH",
              ServiceInfo.FOREGROUND_SERVICE_TYPE_SPECIAL_USE, "_SPECIAL_USE"));

  private ForegroundTypes() {}

  /** The type that a call of {@code startForeground} means. */
  static int resolve(InstalledApp app, int declared, int asked) {
    if (app.targetSdk() >= Build.VERSION_CODES.P) {
      require(app, PERMISSION, "Permission Denial: startForeground");
    }
    int type = asked == ServiceInfo.FOREGROUND_SERVICE_TYPE_MANIFEST ? declared : asked;
    if ((type & declared) != type) {
      throw Blame.onApp(
          new IllegalArgumentException(
              ("foregroundServiceType 0x%08X is not a subset of foregroundServiceType attribute"
                      + " 0x%08X in service element of manifest file")
                  .formatted(type, declared)));
    }
    return type;
  }

  static void enforce(InstalledApp app, int type, int asked) {
    if (app.targetSdk() < Build.VERSION_CODES.UPSIDE_DOWN_CAKE) {
      return;
    }
    String caller = " callerApp=" + app.packageName() + " targetSDK=" + app.targetSdk();
    if (type == 0) {
      throw Blame.onApp(
          asked == ServiceInfo.FOREGROUND_SERVICE_TYPE_MANIFEST
              ? new MissingForegroundServiceTypeException("Starting FGS without a type " + caller)
              : new InvalidForegroundServiceTypeException(
                  "Starting FGS with type none" + caller + " has been prohibited"));
    }
    SUFFIXES.forEach(
        (bit, suffix) -> {
          if ((type & bit) != 0) {
            String label = ServiceInfo.foregroundServiceTypeToLabel(bit);
            require(app, PERMISSION + suffix, "Starting FGS with type " + label + caller);
          }
        });
  }

  private static void require(InstalledApp app, String permission, String deed) {
    if (!app.requestedPermissions().contains(permission)) {
      throw Blame.onApp(new SecurityException(deed + " requires " + permission));
    }
  }
}
