package kea.agent;

import android.os.SystemClock;
import java.io.IOException;

/**
 * Looks at the screen until it changes. Events only say when a look is worth taking: some toolkits
 * send few, so the screen is also looked at without one, and always at the end.
 */
final class Watch {
  /** Two looks within one frame would agree in the middle of any animation. */
  private static final int FRAME_MILLIS = 17;

  private static final int LONGEST_PAUSE_MILLIS = 100;
  private static final int MOST_LOOKS_FOR_STILLNESS = 3;

  /** After a change with no event, it looks without a pause until this many have come with one. */
  private static final int CHANGES_TO_REGAIN_TRUST = 4;

  private final Screens screens;
  private final Events events;
  private String screen;
  private int doubt;
  private long lookBegan;
  private long lookEnded;

  Watch(Screens screens, Events events) {
    this.screens = screens;
    this.events = events;
  }

  /** The protocol's {@code looks}, timed from {@code origin}. */
  String looks(long millis, boolean untilStill, long origin) throws IOException {
    long deadline = SystemClock.uptimeMillis() + millis;
    String unchanged = "";
    while (true) {
      boolean isAnnounced = events.awaitChange(nextLook(deadline));
      if (look()) {
        if (millis > 0) {
          // The change may have come, with its event, during the look.
          boolean isHeard = isAnnounced || events.awaitChange(0);
          doubt = isHeard ? Math.max(0, doubt - 1) : CHANGES_TO_REGAIN_TRUST;
        }
        String changed = describe(true, origin);
        return "[" + unchanged + changed + (untilStill ? furtherLooks(origin) : "") + "]";
      }
      if (lookEnded >= deadline) {
        return "[" + describe(false, origin) + "]";
      }
      unchanged = describe(false, origin) + ",";
    }
  }

  private long nextLook(long deadline) {
    long now = SystemClock.uptimeMillis();
    if (doubt > 0) {
      return now;
    }
    // A look that would still be going on at the deadline is put off until then.
    long paused = now + LONGEST_PAUSE_MILLIS;
    return paused + lookEnded - lookBegan > deadline ? deadline : paused;
  }

  private String furtherLooks(long origin) throws IOException {
    StringBuilder looks = new StringBuilder();
    boolean isNew = true;
    for (int i = 0; i < MOST_LOOKS_FOR_STILLNESS && isNew; i++) {
      isNew = look();
      looks.append(',').append(describe(isNew, origin));
    }
    return looks.toString();
  }

  /** Returns whether the screen differs from the last one. */
  private boolean look() throws IOException {
    SystemClock.sleep(Math.max(0, lookBegan + FRAME_MILLIS - SystemClock.uptimeMillis()));
    events.takeChange();
    lookBegan = SystemClock.uptimeMillis();
    String before = screen;
    screen = screens.read();
    lookEnded = SystemClock.uptimeMillis();
    return !screen.equals(before);
  }

  /** kea has not been sent the last screen after all. */
  void forget() {
    screen = null;
  }

  private String describe(boolean isNew, long origin) {
    String times = "{\"from\":" + (lookBegan - origin) + ",\"to\":" + (lookEnded - origin);
    return times + (isNew ? ",\"screen\":" + screen : "") + "}";
  }
}
