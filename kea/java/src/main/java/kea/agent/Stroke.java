package kea.agent;

import android.view.MotionEvent;
import org.json.JSONArray;
import org.json.JSONException;

/** One finger's way: points with their times, between which it moves straight and evenly. */
final class Stroke {
  private static final int X = 0;
  private static final int Y = 1;
  private static final int TIME = 2;
  private static final int LONGEST_MILLIS = 600_000;

  private final int[][] points;

  Stroke(int[][] points) {
    this.points = points;
  }

  static Stroke parse(JSONArray path) throws JSONException {
    int[][] points = new int[path.length()][];
    int earliest = 0;
    for (int i = 0; i < points.length; i++) {
      JSONArray point = path.getJSONArray(i);
      points[i] = new int[] {point.getInt(X), point.getInt(Y), point.getInt(TIME)};
      if (points[i][TIME] < earliest || points[i][TIME] > LONGEST_MILLIS) {
        throw new JSONException("a stroke's times are out of order, or over ten minutes");
      }
      earliest = points[i][TIME];
    }
    if (points.length == 0) {
      throw new JSONException("a stroke has no point");
    }
    return new Stroke(points);
  }

  int start() {
    return points[0][TIME];
  }

  int end() {
    return points[points.length - 1][TIME];
  }

  MotionEvent.PointerCoords placeAt(long time) {
    int next = 0;
    while (next < points.length - 1 && points[next][TIME] <= time) {
      next++;
    }
    int[] from = points[Math.max(0, next - 1)];
    int[] to = points[next];
    float share = time >= to[TIME] ? 1 : (float) (time - from[TIME]) / (to[TIME] - from[TIME]);
    MotionEvent.PointerCoords place = new MotionEvent.PointerCoords();
    place.x = from[X] + (to[X] - from[X]) * share;
    place.y = from[Y] + (to[Y] - from[Y]) * share;
    place.pressure = 1;
    place.size = 1;
    return place;
  }
}
