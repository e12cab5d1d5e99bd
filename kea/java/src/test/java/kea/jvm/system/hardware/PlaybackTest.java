package kea.jvm.system.hardware;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlaybackTest implements Playback.Listener {
  private final Map<Integer, Long> due = new HashMap<>();
  private long now;
  private final Playback player = new Playback(this, () -> now);

  @Override
  public void post(int event, int argument, int delayMillis) {
    due.put(event, now + delayMillis);
  }

  @Override
  public void cancel(int event) {
    due.remove(event);
  }

  private void play() throws IOException {
    player.setSource(true);
    player.prepare();
    player.start();
  }

  @Test
  void aPausePutsTheEndOff() throws IOException {
    play();
    now = 1000;
    player.pause();
    assertFalse(due.containsKey(Playback.COMPLETE));
    now = 5000;
    assertEquals(1000, player.position());
    player.start();
    assertEquals(Playback.DURATION_MILLIS + 4000L, due.get(Playback.COMPLETE));
    now = due.get(Playback.COMPLETE);
    assertFalse(player.isPlaying());
  }

  @Test
  void aLoopNeverEnds() throws IOException {
    play();
    player.setLooping(true);
    now = Playback.DURATION_MILLIS + 7;
    assertTrue(player.isPlaying());
    assertEquals(7, player.position());
    assertFalse(due.containsKey(Playback.COMPLETE));
  }

  @Test
  void startingTooEarlyReportsAnErrorAndDoesNotThrow() {
    player.start();
    assertTrue(due.containsKey(Playback.ERROR));
    assertFalse(player.isPlaying());
  }

  @Test
  void aSourceOutOfReachFailsToPrepare() {
    player.setSource(false);
    assertThrows(IOException.class, player::prepare);
  }

  @Test
  void preparingTwiceAndUseAfterReleaseThrow() throws IOException {
    play();
    assertThrows(IllegalStateException.class, player::prepare);
    player.release();
    assertThrows(IllegalStateException.class, player::isPlaying);
  }
}
