package kea.jvm.system.window;

import android.graphics.Point;
import android.view.InputDevice;
import android.view.InputEvent;
import android.view.KeyCharacterMap;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.ViewRootImpl;
import android.view.WindowManager.LayoutParams;
import java.util.function.Consumer;
import java.util.function.Supplier;
import kea.jvm.runtime.Clock;
import kea.jvm.system.display.Screen;
import kea.jvm.system.process.Processes;

/** Routes touches and keys to windows, as Android's input dispatcher does. */
public final class Inputs {
  private static final int TAP_SLOP = 30;

  private final Windows windows;
  private final Screen screen;
  private final Processes processes;
  private Windows.Layer touched;
  private Point downAt;
  private long downTime;

  public Inputs(Windows windows, Screen screen, Processes processes) {
    this.windows = windows;
    this.screen = screen;
    this.processes = processes;
    processes.onEnd(end -> touched = null);
  }

  public void down(int x, int y) {
    downAt = new Point(x, y);
    downTime = Clock.uptimeMillis();
    touched = null;
    for (Windows.Layer layer : windows.layers()) {
      AppWindow window = layer.window();
      if (layer.isModal() || window.isTouchable() && window.frame.contains(x, y)) {
        touched = layer;
        break;
      }
      if (window.has(LayoutParams.FLAG_WATCH_OUTSIDE_TOUCH)) {
        touch(window, MotionEvent.ACTION_OUTSIDE, x, y);
      }
    }
    follow(MotionEvent.ACTION_DOWN, x, y);
  }

  public void move(int x, int y) {
    follow(MotionEvent.ACTION_MOVE, x, y);
  }

  public void up(int x, int y) {
    follow(MotionEvent.ACTION_UP, x, y);
    boolean isTap = Math.hypot(x - downAt.x, y - downAt.y) < TAP_SLOP;
    if (touched != null && touched.page() != null && isTap) {
      touched.page().tap(screen.content(), x, y);
    }
    touched = null;
  }

  /** A gesture stays with the window in which it began. */
  private void follow(int action, int x, int y) {
    if (touched != null && windows.all().contains(touched.window())) {
      touch(touched.window(), action, x, y);
    }
  }

  private void touch(AppWindow window, int action, int x, int y) {
    long began = downTime;
    long now = Clock.uptimeMillis();
    Point origin = new Point(window.frame.left, window.frame.top);
    send(
        window,
        () -> {
          MotionEvent.PointerProperties finger = new MotionEvent.PointerProperties();
          finger.id = 0;
          finger.toolType = MotionEvent.TOOL_TYPE_FINGER;
          MotionEvent.PointerCoords place = new MotionEvent.PointerCoords();
          place.x = x;
          place.y = y;
          place.pressure = 1;
          place.size = 1;
          MotionEvent event =
              MotionEvent.obtain(
                  began,
                  now,
                  action,
                  1,
                  new MotionEvent.PointerProperties[] {finger},
                  new MotionEvent.PointerCoords[] {place},
                  0,
                  0,
                  1,
                  1,
                  0,
                  0,
                  InputDevice.SOURCE_TOUCHSCREEN,
                  0);
          event.offsetLocation(-origin.x, -origin.y);
          return event;
        });
  }

  /** Sends half of a key press to the window that has the focus. */
  public void key(int action, int code) {
    long now = Clock.uptimeMillis();
    if (windows.focused() != null) {
      send(
          windows.focused(),
          () ->
              new KeyEvent(
                  now,
                  now,
                  action,
                  code,
                  0,
                  0,
                  KeyCharacterMap.VIRTUAL_KEYBOARD,
                  0,
                  KeyEvent.FLAG_FROM_SYSTEM,
                  InputDevice.SOURCE_KEYBOARD));
    }
  }

  /** Works with the focused window's views, on the app's main thread. */
  public void inFocusedWindow(Consumer<ViewRootImpl> work) {
    if (windows.focused() != null) {
      inWindow(windows.focused(), work);
    }
  }

  public void inWindow(AppWindow window, Consumer<ViewRootImpl> work) {
    ViewRootImpl root = window.root();
    processes.send(
        app -> {
          if (root != null && root.getView() != null) {
            work.accept(root);
          }
        });
  }

  private void send(AppWindow window, Supplier<InputEvent> event) {
    inWindow(window, root -> root.dispatchInputEvent(event.get()));
  }
}
