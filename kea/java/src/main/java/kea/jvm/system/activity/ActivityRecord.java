package kea.jvm.system.activity;

import android.app.ResultInfo;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.res.Configuration;
import android.os.Binder;
import android.os.Bundle;
import android.os.IBinder;
import java.util.ArrayList;
import java.util.List;
import kea.jvm.system.page.StandIn;

/** What the system knows of one activity. It outlives the activity's process. */
public final class ActivityRecord {
  enum State {
    /** It has no instance: not yet, or not since its process died. */
    ABSENT,
    RESUMED,
    PAUSING,
    PAUSED,
    STOPPED,
    DESTROYING
  }

  /** Who waits for an activity's result. */
  record Caller(ActivityRecord activity, String who, int requestCode) {}

  private static final int MODELLED_CHANGES =
      ActivityInfo.CONFIG_ORIENTATION
          | ActivityInfo.CONFIG_SCREEN_SIZE
          | ActivityInfo.CONFIG_UI_MODE
          | ActivityInfo.CONFIG_LOCALE
          | ActivityInfo.CONFIG_LAYOUT_DIRECTION
          | ActivityInfo.CONFIG_FONT_SCALE;

  final IBinder token = new Binder();
  final ActivityInfo info;
  final Intent intent;
  final List<ResultInfo> results = new ArrayList<>();
  final List<Intent> newIntents = new ArrayList<>();
  Task task;
  Caller caller;
  StandIn standIn;
  State state = State.ABSENT;
  boolean isOpaque;
  boolean isFinishing;
  boolean isVisible;
  boolean isIdle;
  int orientation;
  Configuration configuration;
  Bundle savedState;

  /** Whether it can be made again as it was, should its process die. */
  boolean isRestorable = true;

  ActivityRecord(ActivityInfo info, Intent intent, Caller caller) {
    this.info = info;
    this.intent = intent;
    this.caller = caller;
    orientation = info.screenOrientation;
  }

  public ComponentName name() {
    return info.getComponentName();
  }

  /** The page that stands in for it, or null if it is the app's. */
  public StandIn standIn() {
    return standIn;
  }

  public boolean isVisible() {
    return isVisible;
  }

  public boolean isResumed() {
    return state == State.RESUMED;
  }

  /** Whether it does not itself handle a change from its own configuration to this one. */
  public boolean mustBeRemadeFor(Configuration next) {
    return (changesTo(next) & ~info.getRealConfigChanged()) != 0;
  }

  int changesTo(Configuration next) {
    return configuration.diff(next) & MODELLED_CHANGES;
  }

  /** An alias is the same activity as its target. */
  boolean isSameAs(ActivityRecord other) {
    return info.packageName.equals(other.info.packageName) && className().equals(other.className());
  }

  public String className() {
    return info.targetActivity == null ? info.name : info.targetActivity;
  }

  boolean has(int intentFlag) {
    return (intent.getFlags() & intentFlag) != 0;
  }
}
