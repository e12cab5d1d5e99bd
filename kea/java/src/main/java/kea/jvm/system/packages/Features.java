package kea.jvm.system.packages;

import android.content.pm.FeatureInfo;
import android.content.pm.PackageManager;
import java.util.List;

/** The hardware and software that the device says it has. */
final class Features {
  private static final List<String> ALL =
      List.of(
          PackageManager.FEATURE_TOUCHSCREEN,
          PackageManager.FEATURE_TOUCHSCREEN_MULTITOUCH,
          PackageManager.FEATURE_FAKETOUCH,
          PackageManager.FEATURE_SCREEN_PORTRAIT,
          PackageManager.FEATURE_SCREEN_LANDSCAPE,
          PackageManager.FEATURE_CAMERA,
          PackageManager.FEATURE_CAMERA_ANY,
          PackageManager.FEATURE_AUDIO_OUTPUT,
          PackageManager.FEATURE_WIFI,
          PackageManager.FEATURE_LOCATION,
          PackageManager.FEATURE_LOCATION_GPS,
          PackageManager.FEATURE_LOCATION_NETWORK,
          PackageManager.FEATURE_TELEPHONY,
          PackageManager.FEATURE_MICROPHONE,
          PackageManager.FEATURE_SENSOR_ACCELEROMETER,
          PackageManager.FEATURE_SENSOR_COMPASS,
          PackageManager.FEATURE_SENSOR_GYROSCOPE,
          PackageManager.FEATURE_SENSOR_LIGHT,
          PackageManager.FEATURE_SENSOR_PROXIMITY,
          PackageManager.FEATURE_APP_WIDGETS,
          PackageManager.FEATURE_HOME_SCREEN);

  private Features() {}

  static boolean has(String name) {
    return name != null && ALL.contains(name);
  }

  static List<FeatureInfo> list() {
    return ALL.stream()
        .map(
            name -> {
              FeatureInfo info = new FeatureInfo();
              info.name = name;
              return info;
            })
        .toList();
  }
}
