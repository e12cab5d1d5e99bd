package kea.agent;

import android.os.SystemClock;
import android.view.InputDevice;
import android.view.MotionEvent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Plays strokes by the clock. No move waits for the app, so a swipe has the speed it was given. */
final class Gesture {
  /** As a touch screen samples. */
  private static final int MOVE_EVERY_MILLIS = 8;

  private static final int TAP_MILLIS = 10;
  private static final int MOST_FINGERS = 10;

  private final Phone phone;
  private final List<Stroke> waiting;

  /** By the finger's id. Null where none is down. */
  private final Stroke[] fingers = new Stroke[MOST_FINGERS];

  private int fingersDown;
  private long began;
  private long downTime;
  private MotionEvent.PointerCoords[] lastPlaces;

  private Gesture(Phone phone, List<Stroke> strokes) {
    this.phone = phone;
    this.waiting = new ArrayList<>(strokes);
  }

  /**
   * Taps.
   *
   * @param until how long to wait for the last event, as {@link Phone#inject} takes it
   */
  static void tap(Phone phone, int x, int y, int until) {
    Stroke tap = new Stroke(new int[][] {{x, y, 0}, {x, y, TAP_MILLIS}});
    new Gesture(phone, Collections.singletonList(tap)).play(until);
  }

  static void play(Phone phone, List<Stroke> strokes) {
    if (strokes.size() > MOST_FINGERS) {
      throw new Refusal("a gesture can have at most " + MOST_FINGERS + " strokes");
    }
    new Gesture(phone, strokes).play(Phone.SENT);
  }

  private void play(int until) {
    began = SystemClock.uptimeMillis();
    for (long time = 0; fingersDown > 0 || !waiting.isEmpty(); time = after(time)) {
      SystemClock.sleep(Math.max(0, began + time - SystemClock.uptimeMillis()));
      if (fingersDown > 0) {
        send(MotionEvent.ACTION_MOVE, 0, time, Phone.SENT);
      }
      lift(time, until);
      for (Stroke stroke : new ArrayList<>(waiting)) {
        if (stroke.start() <= time) {
          press(stroke, time);
        }
      }
    }
  }

  /** When the next event is due. */
  private long after(long time) {
    long next = fingersDown > 0 ? time + MOVE_EVERY_MILLIS : Long.MAX_VALUE;
    for (Stroke stroke : waiting) {
      next = Math.min(next, stroke.start());
    }
    for (Stroke stroke : fingers) {
      next = stroke == null ? next : Math.min(next, stroke.end());
    }
    return Math.max(next, time + 1);
  }

  private void press(Stroke stroke, long time) {
    int id = 0;
    while (fingers[id] != null) {
      id++;
    }
    waiting.remove(stroke);
    fingers[id] = stroke;
    if (fingersDown++ > 0) {
      send(MotionEvent.ACTION_POINTER_DOWN, id, time, Phone.SENT);
      return;
    }
    downTime = began + time;
    send(MotionEvent.ACTION_DOWN, id, time, Phone.ROUTED);
  }

  private void lift(long time, int until) {
    for (int id = 0; id < MOST_FINGERS; id++) {
      if (fingers[id] != null && fingers[id].end() <= time) {
        int action = fingersDown == 1 ? MotionEvent.ACTION_UP : MotionEvent.ACTION_POINTER_UP;
        send(action, id, time, until);
        fingers[id] = null;
        fingersDown--;
      }
    }
  }

  /** An event carries the time that it was due, so that a late one does not change the speed. */
  private void send(int action, int changing, long time, int until) {
    MotionEvent.PointerProperties[] kinds = new MotionEvent.PointerProperties[fingersDown];
    MotionEvent.PointerCoords[] places = new MotionEvent.PointerCoords[fingersDown];
    int index = 0;
    int code = action;
    for (int id = 0; id < MOST_FINGERS; id++) {
      if (fingers[id] == null) {
        continue;
      }
      if (id == changing && action != MotionEvent.ACTION_MOVE) {
        code |= index << MotionEvent.ACTION_POINTER_INDEX_SHIFT;
      }
      kinds[index] = new MotionEvent.PointerProperties();
      kinds[index].id = id;
      kinds[index].toolType = MotionEvent.TOOL_TYPE_FINGER;
      places[index++] = fingers[id].placeAt(time);
    }
    // A touch screen reports no move for fingers that rest.
    if (action == MotionEvent.ACTION_MOVE && areAsBefore(places)) {
      return;
    }
    lastPlaces = places;
    int source = InputDevice.SOURCE_TOUCHSCREEN;
    phone.inject(
        MotionEvent.obtain(
            downTime, began + time, code, index, kinds, places, 0, 0, 1, 1, 0, 0, source, 0),
        until);
  }

  private boolean areAsBefore(MotionEvent.PointerCoords[] places) {
    boolean areSame = places.length == lastPlaces.length;
    for (int i = 0; areSame && i < places.length; i++) {
      areSame = places[i].x == lastPlaces[i].x && places[i].y == lastPlaces[i].y;
    }
    return areSame;
  }
}
