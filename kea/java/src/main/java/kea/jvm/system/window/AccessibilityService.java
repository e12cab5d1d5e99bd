package kea.jvm.system.window;

import android.view.accessibility.AccessibilityManager;
import android.view.accessibility.IAccessibilityManager;
import com.android.internal.util.IntPair;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;

/** {@code IAccessibilityManager}: on, as under {@code UiAutomation}, with no one to hear events. */
@Ignores({
  "sendAccessibilityEvent",
  "getEnabledAccessibilityServiceList",
  "getInstalledAccessibilityServiceList",
  "getRecommendedTimeoutMillis",
  "getFocusStrokeWidth",
  "getFocusColor",
  "removeAccessibilityInteractionConnection",
  "setAccessibilityWindowAttributes",
  "removeClient",
  "interrupt"
})
public final class AccessibilityService {
  private int windows;

  @Call
  long addClient() {
    return IntPair.of(AccessibilityManager.STATE_FLAG_ACCESSIBILITY_ENABLED, 0);
  }

  @Call
  IAccessibilityManager.WindowTransformationSpec getWindowTransformationSpec() {
    return new IAccessibilityManager.WindowTransformationSpec();
  }

  @Call
  int addAccessibilityInteractionConnection() {
    return ++windows;
  }
}
