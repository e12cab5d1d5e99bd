package kea.jvm.system.window;

import android.graphics.Rect;
import android.os.IBinder;
import android.util.MergedConfiguration;
import android.view.IWindow;
import android.view.IWindowId;
import android.view.InputChannel;
import android.view.InsetsSourceControl;
import android.view.InsetsState;
import android.view.SurfaceControl;
import android.view.WindowManager.LayoutParams;
import android.view.WindowManagerGlobal;
import android.window.ClientWindowFrames;
import java.util.HashMap;
import java.util.Map;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.system.activity.ActivityRecord;
import kea.jvm.system.activity.Tasks;
import kea.jvm.system.display.Screen;

/** {@code IWindowSession}: one process's requests about its windows. */
@Ignores({
  "finishDrawing",
  "setInsets",
  "clearTouchableRegion",
  "cancelDraw",
  "performHapticFeedback",
  "performHapticFeedbackAsync",
  "setOnBackInvokedCallbackInfo",
  "updateRequestedVisibleTypes",
  "reportSystemGestureExclusionChanged",
  "reportKeepClearAreasChanged",
  "onRectangleOnScreenRequested",
  "pokeDrawLock",
  "updatePointerIcon",
  "setWallpaperPosition"
})
final class WindowSession {
  private final Windows windows;
  private final Tasks tasks;
  private final Screen screen;
  private final Map<IBinder, IWindowId> ids = new HashMap<>();

  WindowSession(Windows windows, Tasks tasks, Screen screen) {
    this.windows = windows;
    this.tasks = tasks;
    this.screen = screen;
  }

  @Call
  int addToDisplayAsUser(
      IWindow client,
      LayoutParams attributes,
      int visibility,
      int display,
      int user,
      int visibleTypes,
      InputChannel channel,
      InsetsState outInsets,
      InsetsSourceControl.Array outControls,
      Rect outAttachedFrame) {
    outInsets.set(screen.insets(), true);
    outAttachedFrame.set(0, 0, -1, -1);
    AppWindow parent = null;
    ActivityRecord activity = null;
    if (attributes.type <= LayoutParams.LAST_APPLICATION_WINDOW) {
      activity = tasks.of(attributes.token);
      if (activity == null) {
        return WindowManagerGlobal.ADD_BAD_APP_TOKEN;
      }
    } else if (attributes.type <= LayoutParams.LAST_SUB_WINDOW) {
      parent =
          windows.all().stream()
              .filter(other -> other.client.asBinder() == attributes.token && other.parent == null)
              .findFirst()
              .orElse(null);
      if (parent == null) {
        return WindowManagerGlobal.ADD_BAD_SUBWINDOW_TOKEN;
      }
      activity = parent.activity;
      outAttachedFrame.set(parent.frame);
    }
    AppWindow window = new AppWindow(client, activity, parent);
    window.attributes.copyFrom(attributes);
    window.visibility = visibility;
    windows.all().add(0, window);
    windows.update();
    return WindowManagerGlobal.ADD_FLAG_APP_VISIBLE
        | (windows.isInTouchMode ? WindowManagerGlobal.ADD_FLAG_IN_TOUCH_MODE : 0);
  }

  @Call
  void remove(IWindow client) {
    AppWindow removed = windows.of(client);
    if (removed != null) {
      windows.all().removeIf(window -> window == removed || window.parent == removed);
      ids.remove(client.asBinder());
      windows.update();
    }
  }

  @Call
  void relayoutAsync(
      IWindow client, LayoutParams attributes, int width, int height, int visibility) {
    AppWindow window = windows.of(client);
    if (window != null) {
      if (attributes != null) {
        window.attributes.copyFrom(attributes);
      }
      window.requestedWidth = width;
      window.requestedHeight = height;
      window.visibility = visibility;
      window.isLaidOut = true;
      windows.layOut(window);
      windows.update();
    }
  }

  @Call
  int relayout(
      IWindow client,
      LayoutParams attributes,
      int width,
      int height,
      int visibility,
      int flags,
      int sequence,
      int lastSync,
      ClientWindowFrames outFrames,
      MergedConfiguration outConfiguration,
      SurfaceControl outSurface,
      InsetsState outInsets) {
    relayoutAsync(client, attributes, width, height, visibility);
    AppWindow window = windows.of(client);
    if (window != null) {
      ClientWindowFrames frames = windows.layOut(window);
      outFrames.frame.set(frames.frame);
      outFrames.displayFrame.set(frames.displayFrame);
      outFrames.parentFrame.set(frames.parentFrame);
      outFrames.attachedFrame = frames.attachedFrame;
    }
    outConfiguration.setTo(windows.configuration());
    outInsets.set(screen.insets(), true);
    return 0;
  }

  @Call
  IWindowId getWindowId(IBinder token) {
    return ids.computeIfAbsent(token, key -> Binders.objectOf(IWindowId.class));
  }
}
