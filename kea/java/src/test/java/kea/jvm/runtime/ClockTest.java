package kea.jvm.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import kea.fixture.Timing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClockTest {
  @Test
  void dueAlarmsRunInOrderOfTimeAndThenOfSetting() {
    Clock.reset();
    List<String> rung = new ArrayList<>();
    Clock.at(Clock.after(20), () -> rung.add("second"));
    Clock.at(Clock.after(20), () -> rung.add("third"));
    Clock.at(Clock.after(10), () -> rung.add("first"));
    Clock.at(Clock.after(5), () -> rung.add("cancelled")).cancel();
    Clock.at(Clock.after(21), () -> rung.add("early"));
    Clock.advanceTo(Clock.after(20));
    assertEquals(List.of("first", "second", "third"), rung);
    assertEquals(Clock.after(1), Clock.nextDue());
  }

  @Test
  void resetGoesBackAndDropsAlarms() {
    Clock.reset();
    long first = Clock.currentTimeMillis();
    Clock.advanceTo(Clock.after(500));
    Clock.at(Clock.after(Long.MAX_VALUE), () -> {});
    Clock.reset();
    assertEquals(first, Clock.currentTimeMillis());
    assertEquals(Long.MAX_VALUE, Clock.nextDue());
  }

  @Test
  void everyWayOfAskingTheTimeGetsTheDevices() throws Exception {
    try (FixtureApp app = new FixtureApp(1)) {
      Clock.advanceTo(Clock.after(1234));
      long now = Clock.currentTimeMillis();
      // The first three are what apps make ids of, and so they differ.
      assertEquals(
          List.of(now, now + 1, now + 2, now, now, now, now, now, now, now),
          app.call(Timing.class, "readings"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sleep",
        "park",
        "monitor",
        "join",
        "latch",
        "semaphore",
        "queue",
        "condition",
        "future",
        "answeredInTime",
        "shutDownWithTaskWaiting"
      })
  void aWaitEndsWhenItsVirtualHourHasPassed(String wait) throws Exception {
    try (FixtureApp app = new FixtureApp(1)) {
      long due = Clock.after(Timing.HOUR);
      assertEquals(true, app.call(Timing.class, wait));
      assertEquals(due, Clock.uptimeMillis());
    }
  }

  @Test
  void timersAndScheduledPoolsRepeatUntilCancelled() throws Exception {
    try (FixtureApp app = new FixtureApp(1)) {
      assertEquals(
          List.of("pool 0", "timer 100", "timer 300", "pool 400", "pool 800"),
          app.call(Timing.class, "ticks"));
    }
  }

  @Test
  void aThreadThatSpinsOnTheClockLetsItMove() throws Exception {
    try (FixtureApp app = new FixtureApp(1)) {
      long due = Clock.after(20);
      assertEquals(true, app.call(Timing.class, "spin"));
      assertEquals(due, Clock.uptimeMillis());
    }
  }
}
