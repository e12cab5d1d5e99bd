package kea.jvm.system.activity;

import android.content.pm.ActivityInfo;
import java.util.List;

/** Decides which way the display faces. */
final class Orientations {
  private Orientations() {}

  /** The front activity that has a wish gets it. With none, the display follows the device. */
  static boolean wantLandscape(
      List<ActivityRecord> uncovered, boolean isHeldSideways, boolean isLandscapeNow) {
    for (ActivityRecord record : uncovered) {
      int wish = record.orientation;
      if (ActivityInfo.isFixedOrientationLandscape(wish)) {
        return true;
      }
      if (ActivityInfo.isFixedOrientationPortrait(wish)
          || wish == ActivityInfo.SCREEN_ORIENTATION_NOSENSOR) {
        return false;
      }
      if (wish == ActivityInfo.SCREEN_ORIENTATION_LOCKED) {
        return isLandscapeNow;
      }
      if (wish != ActivityInfo.SCREEN_ORIENTATION_UNSPECIFIED
          && wish != ActivityInfo.SCREEN_ORIENTATION_BEHIND) {
        break;
      }
    }
    return isHeldSideways;
  }
}
