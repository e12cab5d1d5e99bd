package kea.tree;

import android.graphics.Rect;
import android.os.Build;
import android.view.accessibility.AccessibilityNodeInfo;
import java.util.HashSet;
import java.util.Set;

/** Reads the widgets that a person can see from a window's accessibility nodes. */
public final class TreeWalk {
  private final Rect visible;

  /** An app's own nodes may list one child twice, or form a ring. */
  private final Set<AccessibilityNodeInfo> seen = new HashSet<>();

  private TreeWalk(Rect visible) {
    this.visible = visible;
  }

  /** The tree under {@code root}, with its bounds cut to {@code visible}. */
  public static Widget read(AccessibilityNodeInfo root, Rect visible) {
    return new TreeWalk(visible).visit(root);
  }

  private Widget visit(AccessibilityNodeInfo node) {
    Widget widget = describe(node);
    if (!widget.bounds.intersect(visible)) {
      widget.bounds.setEmpty();
    }
    for (int i = 0; i < node.getChildCount(); i++) {
      AccessibilityNodeInfo child = node.getChild(i);
      if (child != null && child.isVisibleToUser() && seen.add(child)) {
        widget.children.add(visit(child));
      }
    }
    return widget;
  }

  private static Widget describe(AccessibilityNodeInfo node) {
    Widget widget = new Widget();
    widget.className = plain(node.getClassName());
    widget.id = plain(node.getViewIdResourceName());
    widget.text = plain(node.getText());
    widget.description = plain(node.getContentDescription());
    if (Build.VERSION.SDK_INT >= Build.VERSION_CODES.O) {
      widget.hint = plain(node.getHintText());
      if (node.isShowingHintText() && node.isEditable()) {
        widget.text = "";
      }
    }
    node.getBoundsInScreen(widget.bounds);
    widget.flag("checkable", node.isCheckable());
    widget.flag("checked", node.isChecked());
    widget.flag("clickable", node.isClickable());
    widget.flag("long_clickable", node.isLongClickable());
    widget.flag("scrollable", node.isScrollable());
    widget.flag("enabled", node.isEnabled());
    widget.flag("focusable", node.isFocusable());
    widget.flag("focused", node.isFocused());
    widget.flag("selected", node.isSelected());
    widget.flag("editable", Fields.isField(node));
    widget.flag("password", node.isPassword());
    widget.flag("progress", widget.className.endsWith("ProgressBar"));
    return widget;
  }

  private static String plain(CharSequence text) {
    return text == null ? "" : text.toString();
  }
}
