package kea.tree;

import android.os.Bundle;
import android.view.accessibility.AccessibilityNodeInfo;

/** Finds sliders among accessibility nodes, and moves them. */
public final class Sliders extends Nodes {
  /** {@code R.id.accessibilityActionSetProgress}, which no node offers before API 24. */
  public static final int SET_PROGRESS = 0x0102003d;

  private static final String PROGRESS_VALUE =
      "android.view.accessibility.action.ARGUMENT_PROGRESS_VALUE";

  private Sliders() {}

  @Override
  boolean isWanted(AccessibilityNodeInfo node) {
    return offers(node, SET_PROGRESS);
  }

  static boolean isSlider(AccessibilityNodeInfo node) {
    return offers(node, SET_PROGRESS) || String.valueOf(node.getClassName()).endsWith("SeekBar");
  }

  /** Its least, greatest and current values. Null unless all are numbers, as JSON needs. */
  static float[] range(AccessibilityNodeInfo node) {
    AccessibilityNodeInfo.RangeInfo range = node.getRangeInfo();
    if (range == null) {
      return null;
    }
    float[] numbers = {range.getMin(), range.getMax(), range.getCurrent()};
    for (float number : numbers) {
      if (Float.isNaN(number) || Float.isInfinite(number)) {
        return null;
      }
    }
    return numbers;
  }

  /**
   * Moves the slider at a point of the display to a share of its range.
   *
   * @return false if there is none that can be moved so
   */
  public static boolean move(AccessibilityNodeInfo root, int x, int y, double share) {
    AccessibilityNodeInfo slider = new Sliders().at(root, x, y);
    float[] range = slider == null ? null : range(slider);
    if (range == null) {
      return false;
    }
    double value = range[0] * (1 - share) + range[1] * share;
    // A SeekBar cuts the fraction off, and would take 28.999 for 28.
    boolean isWhole =
        slider.getRangeInfo().getType() == AccessibilityNodeInfo.RangeInfo.RANGE_TYPE_INT;
    Bundle arguments = new Bundle();
    arguments.putFloat(PROGRESS_VALUE, (float) (isWhole ? Math.rint(value) : value));
    // It answers false if it stands there already.
    slider.performAction(SET_PROGRESS, arguments);
    return true;
  }
}
