package kea.jvm.system.window;

import android.graphics.Point;
import android.view.InputDevice;
import android.view.InputEvent;
import android.view.KeyCharacterMap;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.ViewRootImpl;
import android.view.WindowManager.LayoutParams;
import java.util.SortedMap;
import java.util.TreeMap;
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

  /** Those that are down, by their pointer ids. */
  private final SortedMap<Integer, Point> fingers = new TreeMap<>();

  private Windows.Layer touched;
  private Point downAt;
  private long downTime;

  public Inputs(Windows windows, Screen screen, Processes processes) {
    this.windows = windows;
    this.screen = screen;
    this.processes = processes;
    processes.onEnd(end -> touched = null);
  }

  public void down(int finger, Point at) {
    fingers.put(finger, at);
    if (fingers.size() > 1) {
      follow(MotionEvent.ACTION_POINTER_DOWN | indexBits(finger));
      return;
    }
    downAt = at;
    downTime = Clock.uptimeMillis();
    touched = null;
    for (Windows.Layer layer : windows.layers()) {
      AppWindow window = layer.window();
      if (layer.isModal() || window.isTouchable() && window.frame.contains(at.x, at.y)) {
        touched = layer;
        break;
      }
      if (window.has(LayoutParams.FLAG_WATCH_OUTSIDE_TOUCH)) {
        touch(window, MotionEvent.ACTION_OUTSIDE);
      }
    }
    follow(MotionEvent.ACTION_DOWN);
  }

  /** Returns whether the finger has moved. The window hears of it at the next {@link #move}. */
  public boolean place(int finger, Point at) {
    return !at.equals(fingers.put(finger, at));
  }

  public void move() {
    follow(MotionEvent.ACTION_MOVE);
  }

  public void up(int finger) {
    boolean isLast = fingers.size() == 1;
    follow(isLast ? MotionEvent.ACTION_UP : MotionEvent.ACTION_POINTER_UP | indexBits(finger));
    Point at = fingers.remove(finger);
    if (!isLast) {
      return;
    }
    boolean isTap = Math.hypot(at.x - downAt.x, at.y - downAt.y) < TAP_SLOP;
    if (touched != null && touched.page() != null && isTap) {
      touched.page().tap(screen.content(), at.x, at.y);
    }
    touched = null;
  }

  private int indexBits(int finger) {
    return fingers.headMap(finger).size() << MotionEvent.ACTION_POINTER_INDEX_SHIFT;
  }

  /** A gesture stays with the window in which it began. */
  private void follow(int action) {
    if (touched != null && windows.all().contains(touched.window())) {
      touch(touched.window(), action);
    }
  }

  private void touch(AppWindow window, int action) {
    long began = downTime;
    long now = Clock.uptimeMillis();
    Point origin = new Point(window.frame.left, window.frame.top);
    MotionEvent.PointerProperties[] ids =
        fingers.keySet().stream()
            .map(Inputs::properties)
            .toArray(MotionEvent.PointerProperties[]::new);
    MotionEvent.PointerCoords[] places =
        fingers.values().stream()
            .map(Inputs::coordinates)
            .toArray(MotionEvent.PointerCoords[]::new);
    send(
        window,
        () -> {
          MotionEvent event =
              MotionEvent.obtain(
                  began,
                  now,
                  action,
                  ids.length,
                  ids,
                  places,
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

  private static MotionEvent.PointerProperties properties(int id) {
    MotionEvent.PointerProperties finger = new MotionEvent.PointerProperties();
    finger.id = id;
    finger.toolType = MotionEvent.TOOL_TYPE_FINGER;
    return finger;
  }

  private static MotionEvent.PointerCoords coordinates(Point at) {
    MotionEvent.PointerCoords place = new MotionEvent.PointerCoords();
    place.x = at.x;
    place.y = at.y;
    place.pressure = 1;
    place.size = 1;
    return place;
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

  /** The same, with the window that a touch at this point would reach. */
  public void inWindowAt(int x, int y, Consumer<ViewRootImpl> work) {
    windows.layers().stream()
        .filter(layer -> layer.isModal() || layer.window().frame().contains(x, y))
        .findFirst()
        .map(Windows.Layer::window)
        .ifPresent(window -> inWindow(window, work));
  }

  private void inWindow(AppWindow window, Consumer<ViewRootImpl> work) {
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
