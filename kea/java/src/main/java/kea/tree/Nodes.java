package kea.tree;

import android.graphics.Rect;
import android.view.accessibility.AccessibilityNodeInfo;
import java.util.HashSet;
import java.util.Set;

/** Finds an accessibility node of some kind, and asks what it can do. */
public abstract class Nodes {
  abstract boolean isWanted(AccessibilityNodeInfo node);

  /** The wanted node that is drawn last at a point of the display, or null. */
  final AccessibilityNodeInfo at(AccessibilityNodeInfo root, int x, int y) {
    return at(root, x, y, new HashSet<AccessibilityNodeInfo>());
  }

  private AccessibilityNodeInfo at(
      AccessibilityNodeInfo node, int x, int y, Set<AccessibilityNodeInfo> seen) {
    if (node == null || !node.isVisibleToUser() || !seen.add(node)) {
      return null;
    }
    for (int i = node.getChildCount() - 1; i >= 0; i--) {
      AccessibilityNodeInfo found = at(node.getChild(i), x, y, seen);
      if (found != null) {
        return found;
      }
    }
    Rect bounds = new Rect();
    node.getBoundsInScreen(bounds);
    return isWanted(node) && bounds.contains(x, y) ? node : null;
  }

  public static boolean offers(AccessibilityNodeInfo node, int action) {
    for (AccessibilityNodeInfo.AccessibilityAction offered : node.getActionList()) {
      if (offered.getId() == action) {
        return true;
      }
    }
    return false;
  }
}
