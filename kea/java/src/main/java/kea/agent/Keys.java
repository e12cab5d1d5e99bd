package kea.agent;

import android.os.SystemClock;
import android.view.InputDevice;
import android.view.KeyCharacterMap;
import android.view.KeyEvent;

/** Presses keys. */
final class Keys {
  private final Phone phone;

  Keys(Phone phone) {
    this.phone = phone;
  }

  static int codeOf(String name) {
    switch (name) {
      case "back":
        return KeyEvent.KEYCODE_BACK;
      case "home":
        return KeyEvent.KEYCODE_HOME;
      case "enter":
        return KeyEvent.KEYCODE_ENTER;
      case "recents":
        return KeyEvent.KEYCODE_APP_SWITCH;
      case "menu":
        return KeyEvent.KEYCODE_MENU;
      case "delete":
        return KeyEvent.KEYCODE_DEL;
      case "tab":
        return KeyEvent.KEYCODE_TAB;
      case "volume_up":
        return KeyEvent.KEYCODE_VOLUME_UP;
      case "volume_down":
        return KeyEvent.KEYCODE_VOLUME_DOWN;
      default:
        throw new Refusal("there is no key " + name);
    }
  }

  void press(int code) {
    press(code, 0);
  }

  /** Empties the field that has the focus. */
  void erase() {
    press(KeyEvent.KEYCODE_A, KeyEvent.META_CTRL_ON | KeyEvent.META_CTRL_LEFT_ON);
    press(KeyEvent.KEYCODE_DEL);
  }

  /** The key events that type a text. It is refused if the keyboard lacks a character of it. */
  static KeyEvent[] typing(String text) {
    KeyEvent[] events =
        KeyCharacterMap.load(KeyCharacterMap.VIRTUAL_KEYBOARD).getEvents(text.toCharArray());
    if (events == null) {
      throw new Refusal(
          "the field takes this text only as key presses, and there are keys only for ASCII; if it"
              + " is a password, use `set_text`");
    }
    return events;
  }

  void play(KeyEvent[] events) {
    for (KeyEvent event : events) {
      send(event.getAction(), event.getKeyCode(), event.getMetaState());
    }
  }

  private void press(int code, int meta) {
    send(KeyEvent.ACTION_DOWN, code, meta);
    send(KeyEvent.ACTION_UP, code, meta);
  }

  private void send(int action, int code, int meta) {
    long now = SystemClock.uptimeMillis();
    int device = KeyCharacterMap.VIRTUAL_KEYBOARD;
    phone.inject(
        new KeyEvent(now, now, action, code, 0, meta, device, 0, 0, InputDevice.SOURCE_KEYBOARD),
        action == KeyEvent.ACTION_DOWN ? Phone.ROUTED : Phone.SENT);
  }
}
