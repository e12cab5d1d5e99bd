package kea.jvm.record;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import kea.jvm.runtime.Clock;

/** The device's log. Like logcat's, it is a ring that keeps the newest lines. */
public final class DeviceLog {
  private static final int MOST_LINES = 1000;
  private static final int LONGEST_LINE = 4000;
  private static final String LEVELS = "??VDIWEF";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final Deque<String> LINES = new ArrayDeque<>();
  private static volatile int pid;

  private DeviceLog() {}

  public static void setPid(int appPid) {
    pid = appPid;
  }

  /**
   * Adds a message.
   *
   * @param priority as {@code android.util.Log} numbers it
   */
  public static void add(int priority, String tag, String message) {
    String time = TIME.format(Instant.ofEpochMilli(Clock.currentTimeMillis()));
    char level = LEVELS.charAt(Math.max(0, Math.min(priority, LEVELS.length() - 1)));
    String head = time + " " + pid + " " + pid + " " + level + " " + tag + ": ";
    synchronized (LINES) {
      for (String line : message.split("\n")) {
        if (LINES.size() == MOST_LINES) {
          LINES.removeFirst();
        }
        LINES.addLast(head + line.substring(0, Math.min(line.length(), LONGEST_LINE)));
      }
    }
  }

  public static List<String> take() {
    synchronized (LINES) {
      List<String> taken = List.copyOf(LINES);
      LINES.clear();
      return taken;
    }
  }

  /** A stream whose lines go to the log, as an app's standard output does. */
  public static PrintStream stream(int priority, String tag) {
    ByteArrayOutputStream lines =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void flush() {
            if (count > 0 && (buf[count - 1] == '\n' || count > LONGEST_LINE)) {
              add(priority, tag, toString(StandardCharsets.UTF_8));
              reset();
            }
          }
        };
    return new PrintStream(lines, true, StandardCharsets.UTF_8);
  }
}
