package kea.jvm.system.activity;

import android.app.Activity;
import android.app.ResultInfo;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import java.util.ArrayList;
import java.util.List;
import kea.jvm.process.AndroidProcess;
import kea.jvm.system.activity.ActivityRecord.State;
import kea.jvm.system.display.Appearance;
import kea.jvm.system.display.Screen;
import kea.jvm.system.process.Processes;

/**
 * Brings each activity to the state that its place in the stack calls for, in Android's order: the
 * old one pauses, the new one resumes, and once that is idle the covered ones stop or are
 * destroyed.
 */
public final class Lifecycles {
  private final Tasks tasks;
  private final Screen screen;
  private final Transactions transactions;
  private final List<Runnable> watchers = new ArrayList<>();
  private final List<Runnable> configurationWatchers = new ArrayList<>();
  private boolean isHeldSideways;

  public Lifecycles(Tasks tasks, Screen screen, Processes processes) {
    this.tasks = tasks;
    this.screen = screen;
    transactions = new Transactions(processes, screen);
    processes.onEnd(this::mourn);
  }

  /** Adds what to do after each change of the activities. */
  public void onChange(Runnable watcher) {
    watchers.add(watcher);
  }

  /** Adds what to do after each turn of the display, and each change of its appearance. */
  public void onReconfigure(Runnable watcher) {
    configurationWatchers.add(watcher);
  }

  public void holdDevice(boolean sideways) {
    isHeldSideways = sideways;
    update();
  }

  public void changeAppearance(Appearance appearance) {
    screen.setAppearance(appearance);
    announceConfiguration();
    update();
  }

  void update() {
    ActivityRecord top = tasks.top();
    for (ActivityRecord record : tasks.records()) {
      if (record.isResumed() && record != top) {
        pause(record, top);
      } else if (record.isFinishing && record.state == State.STOPPED) {
        // It cannot be seen, so it does not wait for the next one to be idle.
        retire(record);
      }
    }
    if (tasks.records().stream().noneMatch(record -> record.state == State.PAUSING)) {
      List<ActivityRecord> uncovered = tasks.uncovered();
      turnFor(uncovered);
      uncovered.forEach(record -> present(record, record == top));
      if (top.isIdle) {
        tasks.records().stream()
            .filter(record -> !uncovered.contains(record))
            .forEach(this::retire);
      }
    }
    watchers.forEach(Runnable::run);
  }

  private void pause(ActivityRecord record, ActivityRecord next) {
    if (record.standIn != null) {
      record.state = State.PAUSED;
      return;
    }
    record.state = State.PAUSING;
    transactions.setTopResumed(record, false);
    transactions.pause(
        record, !record.isFinishing && !next.has(Intent.FLAG_ACTIVITY_NO_USER_ACTION));
  }

  private void turnFor(List<ActivityRecord> uncovered) {
    boolean isLandscape =
        Orientations.wantLandscape(uncovered, isHeldSideways, screen.isLandscape());
    if (isLandscape != screen.isLandscape()) {
      screen.turn(isLandscape);
      announceConfiguration();
    }
  }

  private void announceConfiguration() {
    transactions.reconfigureProcess();
    configurationWatchers.forEach(Runnable::run);
  }

  private void present(ActivityRecord record, boolean isTop) {
    boolean resumes = isTop && !record.isResumed();
    record.isVisible = true;
    if (record.standIn != null) {
      record.isIdle = true;
    } else {
      if (record.state == State.ABSENT) {
        transactions.launch(record, isTop);
      } else if (!adaptToDisplay(record, isTop)) {
        if (resumes) {
          transactions.resume(record);
        } else if (record.state == State.STOPPED) {
          transactions.show(record);
        }
      }
      if (resumes) {
        transactions.setTopResumed(record, true);
        record.isIdle = false;
        record.isRestorable = false;
      }
    }
    record.state = isTop ? State.RESUMED : State.PAUSED;
  }

  /** Returns whether the activity was made anew, for a change that it does not handle itself. */
  private boolean adaptToDisplay(ActivityRecord record, boolean isTop) {
    int changes = record.changesTo(screen.configuration());
    if (record.mustBeRemadeFor(screen.configuration())) {
      transactions.relaunch(record, changes, isTop);
      return true;
    }
    if (changes != 0) {
      transactions.reconfigure(record);
    }
    return false;
  }

  private void retire(ActivityRecord record) {
    boolean keepsNoHistory =
        record.has(Intent.FLAG_ACTIVITY_NO_HISTORY)
            || (record.info.flags & ActivityInfo.FLAG_NO_HISTORY) != 0;
    if (keepsNoHistory && record.isVisible) {
      markFinishing(record, Activity.RESULT_CANCELED, null);
    }
    record.isVisible = false;
    if (record.isFinishing && (record.standIn != null || record.state == State.ABSENT)) {
      tasks.remove(record);
    } else if (record.isFinishing && record.state != State.DESTROYING) {
      record.state = State.DESTROYING;
      transactions.destroy(record);
    } else if (record.state == State.PAUSED && record.standIn == null) {
      record.state = State.STOPPED;
      transactions.stop(record);
    }
  }

  void finish(ActivityRecord record, int resultCode, Intent data) {
    markFinishing(record, resultCode, data);
    update();
  }

  /** The caller must {@link #update} afterwards. */
  void markFinishing(ActivityRecord record, int resultCode, Intent data) {
    if (!record.isFinishing) {
      record.isFinishing = true;
      answerCaller(record, resultCode, data);
    }
  }

  void answerCaller(ActivityRecord record, int resultCode, Intent data) {
    ActivityRecord.Caller caller = record.caller;
    record.caller = null;
    answer(caller, resultCode, data);
  }

  void answer(ActivityRecord.Caller caller, int resultCode, Intent data) {
    if (caller != null && caller.activity().standIn == null) {
      ActivityRecord waiting = caller.activity();
      waiting.results.add(new ResultInfo(caller.who(), caller.requestCode(), resultCode, data));
      if (waiting.isResumed()) {
        transactions.deliver(waiting);
      }
    }
  }

  void giveNewIntent(ActivityRecord record, Intent intent) {
    if (record.standIn == null) {
      record.newIntents.add(intent);
      if (record.isResumed()) {
        transactions.deliver(record);
      }
    }
  }

  /** Activities that had saved their state come back after a kill. Nothing else does. */
  private void mourn(AndroidProcess.End end) {
    for (ActivityRecord record : tasks.records()) {
      boolean isKept =
          end == AndroidProcess.End.KILLED && record.isRestorable && !record.isFinishing;
      if (record.standIn == null && isKept) {
        record.state = State.ABSENT;
        record.isVisible = false;
      } else if (record.standIn == null || end != AndroidProcess.End.KILLED && !isHome(record)) {
        tasks.remove(record);
      }
    }
    update();
  }

  private static boolean isHome(ActivityRecord record) {
    return record.name().equals(Launcher.HOME);
  }
}
