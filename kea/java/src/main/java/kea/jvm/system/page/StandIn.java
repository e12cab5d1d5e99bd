package kea.jvm.system.page;

import android.content.Intent;

/** An activity of another app or of the system. Its methods run under the system's lock. */
public interface StandIn {
  /** What it shows now. */
  Page page();

  /** Whether the activity behind it stays visible, and so is paused but not stopped. */
  default boolean isTranslucent() {
    return false;
  }

  /** How a stand-in was started, and how it ends. Back ends it with {@code RESULT_CANCELED}. */
  interface Launch {
    Intent intent();

    /** May be called while the stand-in is being made, if it has nothing to show. */
    void finish(int resultCode, Intent data);

    /** Starts another activity in its place, which gives the result. */
    void forward(Intent intent);
  }
}
