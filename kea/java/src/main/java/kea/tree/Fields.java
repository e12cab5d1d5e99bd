package kea.tree;

import android.graphics.Rect;
import android.os.Bundle;
import android.view.accessibility.AccessibilityNodeInfo;

/** Finds text fields among accessibility nodes, and fills them. */
public final class Fields {
  private Fields() {}

  static boolean isField(AccessibilityNodeInfo node) {
    return node.isEditable() || "android.widget.EditText".contentEquals("" + node.getClassName());
  }

  /** The field that is drawn last at a point of the display, or null. */
  public static AccessibilityNodeInfo at(AccessibilityNodeInfo node, int x, int y) {
    if (node == null || !node.isVisibleToUser()) {
      return null;
    }
    for (int i = node.getChildCount() - 1; i >= 0; i--) {
      AccessibilityNodeInfo found = at(node.getChild(i), x, y);
      if (found != null) {
        return found;
      }
    }
    Rect bounds = new Rect();
    node.getBoundsInScreen(bounds);
    return isField(node) && bounds.contains(x, y) ? node : null;
  }

  public static void focus(AccessibilityNodeInfo field) {
    if (!field.isFocused()) {
      field.performAction(AccessibilityNodeInfo.ACTION_FOCUS);
    }
  }

  public static boolean setText(AccessibilityNodeInfo field, String text) {
    Bundle arguments = new Bundle();
    arguments.putCharSequence(AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE, text);
    return field.performAction(AccessibilityNodeInfo.ACTION_SET_TEXT, arguments);
  }
}
