package kea.jvm.device;

import android.graphics.Rect;
import android.webkit.WebView;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kea.tree.Widget;
import kea.tree.Window;

/**
 * Decides when a WebView's page is unsupported at sight. One in a dialog, or in the activity that a
 * launch leads to, may bar the way to the whole app. It stays blank, and its screen says so.
 */
final class WebPages {
  private final Set<String> firstActivities = new HashSet<>();

  void noteLaunchOf(String activity) {
    firstActivities.add(activity);
  }

  static boolean areIn(List<Window> windows) {
    return windows.stream().anyMatch(window -> isIn(window.root));
  }

  boolean areUnsupportedIn(List<Window> windows, String activity, Rect display) {
    return !firstActivities.contains(activity)
        && windows.stream()
            .anyMatch(window -> window.root.bounds.equals(display) && isIn(window.root));
  }

  private static boolean isIn(Widget widget) {
    return widget.className.equals(WebView.class.getName())
        || widget.children.stream().anyMatch(WebPages::isIn);
  }
}
