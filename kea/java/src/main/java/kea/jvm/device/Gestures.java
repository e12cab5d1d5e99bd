package kea.jvm.device;

import android.graphics.Point;
import android.view.KeyEvent;
import android.view.ViewRootImpl;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import kea.jvm.binder.Binders;
import kea.jvm.system.display.Screen;
import kea.jvm.system.window.Inputs;
import kea.tree.Sliders;

/** Spreads touches and key presses over the device's time. */
final class Gestures {
  private static final int TAP_MILLIS = 20;
  private static final int HOLD_MILLIS = 700;
  private static final int DRAG_MILLIS = 500;

  /** Enough samples for a fling's speed to be measured. */
  static final int LEAST_MOVES = 5;

  private final Inputs inputs;
  private final Scheduler scheduler;

  Gestures(Inputs inputs, Scheduler scheduler) {
    this.inputs = inputs;
    this.scheduler = scheduler;
  }

  void tap(Point at) {
    press(at, TAP_MILLIS);
    lift();
  }

  void longPress(Point at) {
    press(at, HOLD_MILLIS);
    lift();
  }

  void swipe(Point from, Point to, int millis) {
    press(from, 0);
    slide(from, to, millis);
    lift();
  }

  void drag(Point from, Point to) {
    press(from, HOLD_MILLIS);
    slide(from, to, DRAG_MILLIS);
    scheduler.runFor(HOLD_MILLIS / 4);
    lift();
  }

  /** Returns false if the slider there can only be touched. */
  boolean setProgress(Point at, double share) {
    AtomicBoolean isRefused = new AtomicBoolean();
    Consumer<ViewRootImpl> move =
        root -> isRefused.set(!Sliders.move(Observer.nodes(root), at.x, at.y, share));
    act(() -> inputs.inWindowAt(at.x, at.y, move), 0);
    return !isRefused.get();
  }

  void key(int code) {
    act(() -> inputs.key(KeyEvent.ACTION_DOWN, code), TAP_MILLIS);
    act(() -> inputs.key(KeyEvent.ACTION_UP, code), 0);
  }

  private void press(Point at, int millis) {
    act(() -> inputs.down(0, at), millis);
  }

  private void lift() {
    act(() -> inputs.up(0), 0);
  }

  private void slide(Point from, Point to, int millis) {
    int moves = Math.max(LEAST_MOVES, millis / Screen.FRAME_MILLIS);
    for (int i = 1; i <= moves; i++) {
      int x = from.x + (to.x - from.x) * i / moves;
      int y = from.y + (to.y - from.y) * i / moves;
      scheduler.runFor(Math.max(1, millis / moves));
      inputs.place(0, new Point(x, y));
      act(inputs::move, 0);
    }
  }

  private void act(Runnable input, int thenMillis) {
    synchronized (Binders.LOCK) {
      input.run();
    }
    scheduler.runFor(thenMillis);
  }
}
