package kea.jvm.runtime.time;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Locale;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicLong;
import kea.jvm.runtime.AppProcess;
import kea.jvm.runtime.AppThreads;
import kea.jvm.runtime.Clock;
import kea.jvm.runtime.Replaces;

/** The ways to ask what time it is. */
public final class TimeReads {
  private static final long MOST_LEAD = 20;

  private record LastReading(AtomicLong millis) {
    LastReading() {
      this(new AtomicLong());
    }
  }

  private TimeReads() {}

  /** Each reading is a little later than the last, since apps make ids of them. */
  @Replaces(System.class)
  public static long currentTimeMillis() {
    long now = Clock.currentTimeMillis();
    if (!AppThreads.includesCaller()) {
      return now;
    }
    return AppProcess.current()
        .local(LastReading.class, LastReading::new)
        .millis()
        .updateAndGet(last -> Math.min(Math.max(now, last + 1), now + MOST_LEAD));
  }

  @Replaces(System.class)
  public static long nanoTime() {
    return Clock.nanoTime();
  }

  @Replaces(Calendar.class)
  public static Calendar getInstance() {
    return setToNow(Calendar.getInstance());
  }

  @Replaces(Calendar.class)
  public static Calendar getInstance(TimeZone zone) {
    return setToNow(Calendar.getInstance(zone));
  }

  @Replaces(Calendar.class)
  public static Calendar getInstance(Locale locale) {
    return setToNow(Calendar.getInstance(locale));
  }

  @Replaces(Calendar.class)
  public static Calendar getInstance(TimeZone zone, Locale locale) {
    return setToNow(Calendar.getInstance(zone, locale));
  }

  public static Calendar setToNow(Calendar calendar) {
    calendar.setTimeInMillis(Clock.currentTimeMillis());
    return calendar;
  }

  @Replaces(java.time.Clock.class)
  public static java.time.Clock systemUTC() {
    return system(ZoneOffset.UTC);
  }

  @Replaces(java.time.Clock.class)
  public static java.time.Clock systemDefaultZone() {
    return system(ZoneId.systemDefault());
  }

  @Replaces(java.time.Clock.class)
  public static java.time.Clock system(ZoneId zone) {
    return new java.time.Clock() {
      @Override
      public ZoneId getZone() {
        return zone;
      }

      @Override
      public java.time.Clock withZone(ZoneId other) {
        return system(other);
      }

      @Override
      public Instant instant() {
        return Instant.ofEpochMilli(Clock.currentTimeMillis());
      }
    };
  }
}
