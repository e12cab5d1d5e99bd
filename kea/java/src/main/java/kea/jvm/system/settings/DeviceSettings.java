package kea.jvm.system.settings;

import android.provider.Settings;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The values of {@code Settings.System}, {@code Secure} and {@code Global}, whose names differ. */
public final class DeviceSettings {
  private final Map<String, String> values =
      new ConcurrentHashMap<>(
          Map.of(
              Settings.Global.ANIMATOR_DURATION_SCALE, "0",
              Settings.Global.TRANSITION_ANIMATION_SCALE, "0",
              Settings.Global.WINDOW_ANIMATION_SCALE, "0",
              Settings.Global.AIRPLANE_MODE_ON, "0",
              Settings.Global.DEVICE_PROVISIONED, "1",
              Settings.Secure.ANDROID_ID, "6b65612d6a766d31",
              Settings.Secure.DEFAULT_INPUT_METHOD, "com.android.inputmethod.latin/.LatinIME",
              Settings.System.ACCELEROMETER_ROTATION, "0",
              Settings.System.SCREEN_BRIGHTNESS, "102",
              Settings.System.SCREEN_OFF_TIMEOUT, "1800000"));

  public void inherit(DeviceSettings saved) {
    values.putAll(saved.values);
  }

  public String get(String name) {
    return name == null ? null : values.get(name);
  }

  public void put(String name, String value) {
    values.compute(name, (key, old) -> value);
  }
}
