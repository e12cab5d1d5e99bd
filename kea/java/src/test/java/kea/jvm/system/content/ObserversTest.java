package kea.jvm.system.content;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class ObserversTest {
  private static final List<String> NOTES = List.of("notes");
  private static final List<String> ONE_NOTE = List.of("notes", "1");

  @Test
  void aChangeReachesObserversOfItsPathAndBelow() {
    assertTrue(Observers.reaches(NOTES, NOTES, false));
    assertTrue(Observers.reaches(NOTES, ONE_NOTE, false));
  }

  @Test
  void aChangeReachesObserversAboveOnlyIfTheyAsked() {
    assertTrue(Observers.reaches(ONE_NOTE, NOTES, true));
    assertFalse(Observers.reaches(ONE_NOTE, NOTES, false));
  }

  @Test
  void aChangeMissesObserversOfOtherPaths() {
    assertFalse(Observers.reaches(ONE_NOTE, List.of("notes", "10"), true));
    assertFalse(Observers.reaches(NOTES, List.of("tags"), true));
  }
}
