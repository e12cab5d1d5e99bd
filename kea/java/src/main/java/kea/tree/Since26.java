package kea.tree;

import android.view.accessibility.AccessibilityNodeInfo;

/** The calls that need API 26. The link test goes by this class's name. */
final class Since26 {
  private Since26() {}

  static CharSequence hint(AccessibilityNodeInfo node) {
    return node.getHintText();
  }

  static boolean showsHint(AccessibilityNodeInfo node) {
    return node.isShowingHintText();
  }
}
