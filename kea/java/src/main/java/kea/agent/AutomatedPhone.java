package kea.agent;

import android.accessibilityservice.AccessibilityService;
import android.accessibilityservice.AccessibilityServiceInfo;
import android.app.UiAutomation;
import android.app.UiAutomationConnection;
import android.graphics.Bitmap;
import android.graphics.Point;
import android.graphics.Rect;
import android.graphics.Region;
import android.graphics.RegionIterator;
import android.hardware.display.DisplayManagerGlobal;
import android.hardware.input.InputManager;
import android.hardware.input.InputManagerGlobal;
import android.os.Build;
import android.os.HandlerThread;
import android.view.Display;
import android.view.InputEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * A real device, through {@code UiAutomation}, which is made as the {@code uiautomator} command
 * makes it. A process of the shell may call hidden API.
 */
final class AutomatedPhone implements Phone {
  private static final boolean IS_SINCE_34 = Build.VERSION.SDK_INT >= 34;

  private static final Comparator<AccessibilityWindowInfo> FRONT_FIRST =
      new Comparator<AccessibilityWindowInfo>() {
        @Override
        public int compare(AccessibilityWindowInfo one, AccessibilityWindowInfo other) {
          return Integer.compare(other.getLayer(), one.getLayer());
        }
      };

  private final UiAutomation automation;
  private final AccessibilityServiceInfo service;

  @SuppressWarnings("deprecation")
  AutomatedPhone(Events events) {
    HandlerThread callbacks = new HandlerThread("kea-events");
    callbacks.start();
    automation = new UiAutomation(callbacks.getLooper(), new UiAutomationConnection());
    automation.connect();
    service = automation.getServiceInfo();
    service.flags |=
        AccessibilityServiceInfo.FLAG_INCLUDE_NOT_IMPORTANT_VIEWS
            | AccessibilityServiceInfo.FLAG_REPORT_VIEW_IDS
            | AccessibilityServiceInfo.FLAG_RETRIEVE_INTERACTIVE_WINDOWS;
    automation.setServiceInfo(service);
    automation.setOnAccessibilityEventListener(events);
  }

  private static Display mainDisplay() {
    return DisplayManagerGlobal.getInstance().getRealDisplay(Display.DEFAULT_DISPLAY);
  }

  @Override
  @SuppressWarnings("deprecation")
  public Rect display() {
    Point size = new Point();
    mainDisplay().getRealSize(size);
    return new Rect(0, 0, size.x, size.y);
  }

  @Override
  public int rotation() {
    return mainDisplay().getRotation();
  }

  @Override
  public List<Pane> panes() {
    // Only events refresh the cache of nodes, and many apps send too few.
    if (IS_SINCE_34) {
      Since34.clearCache(automation);
    } else {
      automation.setServiceInfo(service);
    }
    List<AccessibilityWindowInfo> windows = new ArrayList<>(automation.getWindows());
    Collections.sort(windows, FRONT_FIRST);
    List<Pane> panes = new ArrayList<>();
    for (AccessibilityWindowInfo window : windows) {
      panes.add(
          new Pane(window.getType(), window.isFocused(), touchable(window), window.getRoot()));
    }
    // The list is empty for a moment after the start, and on some devices for good.
    AccessibilityNodeInfo active = panes.isEmpty() ? automation.getRootInActiveWindow() : null;
    if (active != null) {
      Rect bounds = new Rect();
      active.getBoundsInScreen(bounds);
      panes.add(new Pane(AccessibilityWindowInfo.TYPE_APPLICATION, true, bounds, active));
    }
    return panes;
  }

  private static Rect touchable(AccessibilityWindowInfo window) {
    Rect bounds = new Rect();
    window.getBoundsInScreen(bounds);
    // A floating keyboard also has a strip at the bottom, and the app shows between the two.
    boolean isKeyboard = window.getType() == AccessibilityWindowInfo.TYPE_INPUT_METHOD;
    return isKeyboard && IS_SINCE_34 ? Since34.largestPart(window, bounds) : bounds;
  }

  /**
   * As the {@code input} command does. {@code UiAutomation} would wait for animations after the
   * event has got its time, which can turn a tap into a long press.
   */
  @Override
  public void inject(InputEvent event, int until) {
    // They also answer false when the window that took the event has gone, which is no failure.
    if (IS_SINCE_34) {
      Since34.inject(event, until);
    } else {
      Before34.inject(event, until);
    }
  }

  @Override
  public void rotate(int quarterTurns) {
    automation.setRotation(quarterTurns);
  }

  @Override
  public void openNotifications() {
    automation.performGlobalAction(AccessibilityService.GLOBAL_ACTION_NOTIFICATIONS);
  }

  @Override
  public Bitmap screenshot() {
    return automation.takeScreenshot();
  }

  /** The link test goes by the names of these two classes. */
  private static final class Before34 {
    @SuppressWarnings("deprecation")
    static void inject(InputEvent event, int until) {
      InputManager.getInstance().injectInputEvent(event, until);
    }
  }

  private static final class Since34 {
    static void inject(InputEvent event, int until) {
      InputManagerGlobal.getInstance().injectInputEvent(event, until);
    }

    static void clearCache(UiAutomation automation) {
      automation.clearCache();
    }

    static Rect largestPart(AccessibilityWindowInfo window, Rect whole) {
      Region region = new Region();
      window.getRegionInScreen(region);
      Rect largest = new Rect();
      Rect part = new Rect();
      for (RegionIterator parts = new RegionIterator(region); parts.next(part); ) {
        if (part.width() * part.height() > largest.width() * largest.height()) {
          largest.set(part);
        }
      }
      // A docked keyboard may come in several bands.
      return largest.isEmpty() || largest.width() == whole.width() ? whole : largest;
    }
  }
}
