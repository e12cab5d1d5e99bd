package kea.jvm.system.hardware;

import java.io.IOException;
import java.util.List;
import java.util.function.LongSupplier;
import kea.jvm.process.Blame;

/**
 * The states of a native media player. It decodes nothing, so every local source that is not empty
 * plays silently, and for the same time.
 */
public final class Playback {
  private enum State {
    IDLE,
    INITIALIZED,
    PREPARED,
    STARTED,
    PAUSED,
    COMPLETED,
    STOPPED,
    ERROR,
    RELEASED
  }

  /** Who hears the player's events, by their numbers in {@code MediaPlayer}. */
  public interface Listener {
    void post(int event, int argument, int delayMillis);

    void cancel(int event);
  }

  static final int DURATION_MILLIS = 30_000;
  static final int PREPARED = 1;
  static final int COMPLETE = 2;
  static final int SEEK_COMPLETE = 4;
  static final int ERROR = 100;

  private static final int UNKNOWN_ERROR = 1;
  private static final int INVALID_OPERATION = -38;

  private final Listener listener;
  private final LongSupplier clock;
  private State state = State.IDLE;
  private boolean isReachable;
  private boolean isLooping;
  private long position;
  private long positionAt;

  public Playback(Listener listener, LongSupplier clock) {
    this.listener = listener;
    this.clock = clock;
  }

  public synchronized void setSource(boolean canBeRead) {
    require(State.IDLE, State.ERROR);
    isReachable = canBeRead;
    state = State.INITIALIZED;
  }

  public synchronized void prepare() throws IOException {
    require(State.INITIALIZED, State.STOPPED);
    if (!isReachable) {
      state = State.ERROR;
      throw Blame.onApp(new IOException("Prepare failed.: status=0x1"));
    }
    prepareAsync();
  }

  public synchronized void prepareAsync() {
    require(State.INITIALIZED, State.STOPPED);
    position = 0;
    if (isReachable) {
      state = State.PREPARED;
      listener.post(PREPARED, 0, 0);
    } else {
      fail(UNKNOWN_ERROR);
    }
  }

  public synchronized void start() {
    if (expectPrepared()) {
      position = state == State.COMPLETED ? 0 : position;
      enter(State.STARTED);
    }
  }

  public synchronized void pause() {
    if (isIn(State.STARTED)) {
      enter(State.PAUSED);
    } else if (!isIn(State.PAUSED, State.COMPLETED)) {
      fail(INVALID_OPERATION);
    }
  }

  public synchronized void stop() {
    if (!isIn(State.STOPPED) && expectPrepared()) {
      enter(State.STOPPED);
    }
  }

  public synchronized void seek(long millis) {
    if (expectPrepared()) {
      position = Math.max(0, Math.min(millis, DURATION_MILLIS));
      enter(state == State.COMPLETED ? State.PAUSED : state);
      listener.post(SEEK_COMPLETE, 0, 0);
    }
  }

  public synchronized void reset() {
    catchUp();
    position = 0;
    isLooping = false;
    enter(State.IDLE);
  }

  public synchronized void release() {
    enter(State.RELEASED);
  }

  public synchronized void setLooping(boolean loops) {
    catchUp();
    isLooping = loops;
    enter(state);
  }

  public synchronized boolean isLooping() {
    catchUp();
    return isLooping;
  }

  public synchronized boolean isPlaying() {
    return isIn(State.STARTED);
  }

  public synchronized int position() {
    catchUp();
    return (int) position;
  }

  public synchronized int duration() {
    return isIn(State.STOPPED) || expectPrepared() ? DURATION_MILLIS : 0;
  }

  /** Every call begins with this, so a released player refuses them all. */
  private void catchUp() {
    if (state == State.RELEASED) {
      throw Blame.onApp(new IllegalStateException());
    }
    long now = clock.getAsLong();
    if (state == State.STARTED) {
      position += now - positionAt;
      if (isLooping) {
        position %= DURATION_MILLIS;
      } else if (position >= DURATION_MILLIS) {
        position = DURATION_MILLIS;
        state = State.COMPLETED;
      }
    }
    positionAt = now;
  }

  private void enter(State next) {
    state = next;
    listener.cancel(COMPLETE);
    if (next == State.STARTED && !isLooping) {
      listener.post(COMPLETE, 0, (int) (DURATION_MILLIS - position));
    }
  }

  private boolean isIn(State... states) {
    catchUp();
    return List.of(states).contains(state);
  }

  private void require(State... states) {
    if (!isIn(states)) {
      throw Blame.onApp(new IllegalStateException());
    }
  }

  /** Most calls in a wrong state do not throw, but report an error. */
  private boolean expectPrepared() {
    boolean isPrepared = isIn(State.PREPARED, State.STARTED, State.PAUSED, State.COMPLETED);
    if (!isPrepared) {
      fail(INVALID_OPERATION);
    }
    return isPrepared;
  }

  private void fail(int error) {
    enter(State.ERROR);
    listener.post(ERROR, error, 0);
  }
}
