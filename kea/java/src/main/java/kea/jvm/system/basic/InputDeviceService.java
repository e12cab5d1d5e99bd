package kea.jvm.system.basic;

import android.view.InputDevice;
import android.view.KeyCharacterMap;
import android.view.KeyEvent;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;

/** {@code IInputManager}: the virtual keyboard, which every phone has. */
@Ignores({
  "registerInputDevicesChangedListener",
  "getVelocityTrackerStrategy",
  "setPointerIconType",
  "setCustomPointerIcon"
})
final class InputDeviceService {
  @Call
  int[] getInputDeviceIds() {
    return new int[] {KeyCharacterMap.VIRTUAL_KEYBOARD};
  }

  @Call
  InputDevice getInputDevice(int id) {
    if (id != KeyCharacterMap.VIRTUAL_KEYBOARD) {
      return null;
    }
    return new InputDevice.Builder()
        .setId(id)
        .setName("Virtual")
        .setDescriptor("virtual")
        .setSources(InputDevice.SOURCE_KEYBOARD | InputDevice.SOURCE_DPAD)
        .setKeyboardType(InputDevice.KEYBOARD_TYPE_ALPHABETIC)
        .setKeyCharacterMap(KeyCharacterMap.load(id))
        .build();
  }

  @Call
  boolean isInputDeviceEnabled() {
    return true;
  }

  @Call
  boolean hasKeys(int device, int sources, int[] codes, boolean[] exist) {
    for (int i = 0; i < codes.length; i++) {
      exist[i] =
          codes[i] == KeyEvent.KEYCODE_VOLUME_UP
              || codes[i] == KeyEvent.KEYCODE_VOLUME_DOWN
              || codes[i] == KeyEvent.KEYCODE_POWER;
    }
    return true;
  }
}
