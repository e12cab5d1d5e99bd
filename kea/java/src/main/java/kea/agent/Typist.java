package kea.agent;

import android.os.Build;
import android.os.Bundle;
import android.os.SystemClock;
import android.text.SpannableStringBuilder;
import android.text.TextUtils;
import android.view.KeyEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import kea.tree.Fields;
import kea.tree.Nodes;

/** Puts text into fields. Actions on nodes pass by the keyboard app, which may alter keys. */
final class Typist {
  /** {@code R.id.accessibilityActionImeEnter}, which no node offers before API 30. */
  static final int IME_ENTER = 0x01020054;

  private static final int FOCUS_WITHIN_MILLIS = 1000;
  private static final int LOOK_EVERY_MILLIS = 30;

  private final Phone phone;
  private final Screens screens;
  private final Keys keys;

  /** A password cannot be read back, so the last one that was set is kept, with its field. */
  private AccessibilityNodeInfo passwordField;

  private CharSequence password;

  Typist(Phone phone, Screens screens, Keys keys) {
    this.phone = phone;
    this.screens = screens;
    this.keys = keys;
  }

  void setText(int x, int y, String text) {
    AccessibilityNodeInfo field = Fields.at(screens.rootAt(x, y), x, y);
    if (field != null && field.isFocused()) {
      replace(field, text);
      return;
    }
    AccessibilityNodeInfo formerFocus = screens.focusedField();
    Gesture.tap(phone, x, y, Phone.HANDLED);
    // Flutter offers the action only with the focus. Without, it drops the text and shows it too.
    boolean isReady =
        field != null
            && field.isFocusable()
            && Nodes.offers(field, AccessibilityNodeInfo.ACTION_SET_TEXT);
    if (isReady && takes(field, text)) {
      return;
    }
    // The tap may open the real field, as on a search bar. If it opens something else, such as a
    // date picker, a person could have done no more.
    long deadline = SystemClock.uptimeMillis() + FOCUS_WITHIN_MILLIS;
    while (SystemClock.uptimeMillis() < deadline) {
      AccessibilityNodeInfo focused = screens.focusedField();
      if (focused != null && !focused.equals(formerFocus)) {
        replace(focused, text);
        return;
      }
      SystemClock.sleep(LOOK_EVERY_MILLIS);
    }
  }

  private void replace(AccessibilityNodeInfo focused, String text) {
    if (!set(focused, text)) {
      KeyEvent[] typing = Keys.typing(text);
      keys.erase();
      keys.play(typing);
    }
  }

  /** Sets the text, and reads it back. An app may alter it, as by a mask or a length limit. */
  private boolean takes(AccessibilityNodeInfo field, String text) {
    CharSequence before = textOf(field);
    if (!set(field, text) || !field.refresh()) {
      return false;
    }
    CharSequence after = textOf(field);
    return field.isPassword() || TextUtils.equals(after, text) || !TextUtils.equals(after, before);
  }

  private boolean set(AccessibilityNodeInfo field, CharSequence text) {
    passwordField = field.isPassword() ? field : null;
    password = field.isPassword() ? text : null;
    return Fields.setText(field, text);
  }

  void type(String text) {
    AccessibilityNodeInfo field = screens.focusedField();
    CharSequence known = field == null ? null : knownText(field);
    if (known == null || !insert(field, known, text)) {
      passwordField = null;
      keys.play(Keys.typing(text));
    }
  }

  private boolean insert(AccessibilityNodeInfo field, CharSequence known, String text) {
    int anchor = within(known, field.getTextSelectionStart());
    int cursor = within(known, field.getTextSelectionEnd());
    int start = Math.min(anchor, cursor);
    int end = Math.max(anchor, cursor);
    if (!set(field, new SpannableStringBuilder(known).replace(start, end, text))) {
      return false;
    }
    // Setting the text has put the cursor at its end.
    if (end < known.length()) {
      Bundle place = new Bundle();
      place.putInt(
          AccessibilityNodeInfo.ACTION_ARGUMENT_SELECTION_START_INT, start + text.length());
      place.putInt(AccessibilityNodeInfo.ACTION_ARGUMENT_SELECTION_END_INT, start + text.length());
      field.performAction(AccessibilityNodeInfo.ACTION_SET_SELECTION, place);
    }
    return true;
  }

  private static int within(CharSequence text, int index) {
    return index < 0 || index > text.length() ? text.length() : index;
  }

  /** The whole text of a field that has the focus, or null if it cannot be known. */
  private CharSequence knownText(AccessibilityNodeInfo field) {
    // Before API 26 nothing marks a hint, but an empty field has no cursor to tell of.
    boolean isOld = Build.VERSION.SDK_INT < 26;
    if (isOld && field.getTextSelectionEnd() < 0) {
      return "";
    }
    CharSequence shown = textOf(field);
    if (!field.isPassword()) {
      // Before API 26 Material adds a field's label to its text.
      return isOld && field.getTextSelectionEnd() != shown.length() ? null : shown;
    }
    int length = isOld ? field.getTextSelectionEnd() : shown.length();
    if (field.equals(passwordField) && length == password.length()) {
      return password;
    }
    return length == 0 && !isOld ? "" : null;
  }

  private static CharSequence textOf(AccessibilityNodeInfo field) {
    return field.getText() == null || Fields.showsHint(field) ? "" : field.getText();
  }

  /** The editor's action, where the field offers it. Enter is a poor stand-in. */
  void pressAction() {
    AccessibilityNodeInfo field = screens.focusedField();
    if (field == null || !Nodes.offers(field, IME_ENTER) || !field.performAction(IME_ENTER)) {
      keys.press(KeyEvent.KEYCODE_ENTER);
    }
  }
}
