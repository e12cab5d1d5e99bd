package kea.jvm.device;

import android.graphics.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import kea.jvm.binder.Binders;
import kea.jvm.system.display.Screen;
import kea.jvm.system.window.Inputs;
import org.json.JSONArray;
import org.json.JSONException;

/** Plays the strokes of one gesture, of which several may be down together. */
final class Fingers {
  /** As many as a {@code MotionEvent} holds. */
  private static final int MOST = 16;

  /** A straight stroke, with its times from the start of the gesture. */
  private record Stroke(Point from, int start, Point to, int end) {
    Point at(int time) {
      float share = time >= end ? 1 : (float) (time - start) / (end - start);
      return new Point(
          Math.round(from.x + (to.x - from.x) * share),
          Math.round(from.y + (to.y - from.y) * share));
    }
  }

  private final Inputs inputs;
  private final List<Stroke> strokes = new ArrayList<>();

  /** The stroke that each pointer id is making, or null. */
  private final Stroke[] down = new Stroke[MOST];

  /** Each path is two points, and each point is x, y and a time. */
  Fingers(Inputs inputs, JSONArray paths) throws JSONException {
    this.inputs = inputs;
    if (paths.length() > MOST) {
      throw new JSONException("a gesture can have at most " + MOST + " strokes");
    }
    for (int i = 0; i < paths.length(); i++) {
      JSONArray from = paths.getJSONArray(i).getJSONArray(0);
      JSONArray to = paths.getJSONArray(i).getJSONArray(1);
      int start = from.getInt(2);
      strokes.add(new Stroke(point(from), start, point(to), Math.max(start + 1, to.getInt(2))));
    }
  }

  private static Point point(JSONArray numbers) throws JSONException {
    return new Point(numbers.getInt(0), numbers.getInt(1));
  }

  void play(Scheduler scheduler) {
    int now = 0;
    for (int time : times()) {
      scheduler.runFor(time - now);
      now = time;
      synchronized (Binders.LOCK) {
        advanceTo(time);
      }
    }
    scheduler.runFor(0);
  }

  /** Those at which a finger comes down, moves or lifts. */
  private SortedSet<Integer> times() {
    SortedSet<Integer> times = new TreeSet<>();
    for (Stroke stroke : strokes) {
      times.addAll(List.of(stroke.start(), stroke.end()));
      if (!stroke.from().equals(stroke.to())) {
        int share = (stroke.end() - stroke.start()) / Gestures.LEAST_MOVES;
        int step = Math.max(1, Math.min(Screen.FRAME_MILLIS, share));
        for (int time = stroke.start(); time < stroke.end(); time += step) {
          times.add(time);
        }
      }
    }
    return times;
  }

  private void advanceTo(int time) {
    boolean hasMoved = false;
    for (int id = 0; id < MOST; id++) {
      hasMoved |= down[id] != null && inputs.place(id, down[id].at(time));
    }
    if (hasMoved) {
      inputs.move();
    }
    for (int id = 0; id < MOST; id++) {
      if (down[id] != null && down[id].end() == time) {
        down[id] = null;
        inputs.up(id);
      }
    }
    for (Stroke stroke : strokes) {
      if (stroke.start() == time) {
        int id = 0;
        while (down[id] != null) {
          id++;
        }
        down[id] = stroke;
        inputs.down(id, stroke.from());
      }
    }
  }
}
