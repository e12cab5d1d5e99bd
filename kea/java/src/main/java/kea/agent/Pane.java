package kea.agent;

import android.graphics.Rect;
import android.view.accessibility.AccessibilityNodeInfo;

/** A window, as the system describes it. */
public final class Pane {
  /** As {@code AccessibilityWindowInfo} numbers them. */
  final int type;

  final boolean isFocused;

  /** Where it takes touches. */
  final Rect bounds;

  /** Null if its process does not answer. */
  final AccessibilityNodeInfo root;

  public Pane(int type, boolean isFocused, Rect bounds, AccessibilityNodeInfo root) {
    this.type = type;
    this.isFocused = isFocused;
    this.bounds = bounds;
    this.root = root;
  }
}
