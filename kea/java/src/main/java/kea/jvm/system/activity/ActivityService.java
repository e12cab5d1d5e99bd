package kea.jvm.system.activity;

import android.app.Activity;
import android.app.IRequestFinishCallback;
import android.content.ComponentName;
import android.content.Intent;
import android.content.res.Configuration;
import android.os.Bundle;
import android.os.IBinder;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.binder.Parcels;
import kea.jvm.system.activity.ActivityRecord.State;
import kea.jvm.system.display.Screen;
import kea.jvm.system.process.Processes;

/** {@code IActivityClientController}: what an activity tells and asks of the system. */
@Ignores({
  "activityResumed",
  "activityTopResumedStateLost",
  "activityLocalRelaunch",
  "activityRelaunched",
  "reportActivityFullyDrawn",
  "getDisplayId",
  "setTaskDescription",
  "overridePendingTransition",
  "overrideActivityTransition",
  "setShowWhenLocked",
  "setTurnScreenOn",
  "setRecentsScreenshotEnabled",
  "isImmersive",
  "setImmersive",
  "isRootVoiceInteraction",
  "unregisterRemoteAnimations"
})
final class ActivityService {
  private final Tasks tasks;
  private final Lifecycles lifecycles;
  private final ActivityStarter starter;
  private final Processes processes;
  private final Screen screen;

  ActivityService(
      Tasks tasks,
      Lifecycles lifecycles,
      ActivityStarter starter,
      Processes processes,
      Screen screen) {
    this.tasks = tasks;
    this.lifecycles = lifecycles;
    this.starter = starter;
    this.processes = processes;
    this.screen = screen;
  }

  /** Changes the activity of a token, if there is one, and lets the others follow. */
  private boolean change(IBinder token, Consumer<ActivityRecord> change) {
    ActivityRecord record = tasks.of(token);
    if (record != null) {
      change.accept(record);
      lifecycles.update();
    }
    return record != null;
  }

  private <T> T ask(IBinder token, Function<ActivityRecord, T> question, T otherwise) {
    ActivityRecord record = tasks.of(token);
    return record == null ? otherwise : question.apply(record);
  }

  private void cancel(ActivityRecord record) {
    lifecycles.markFinishing(record, Activity.RESULT_CANCELED, null);
  }

  @Call
  void activityIdle(IBinder token) {
    change(token, record -> record.isIdle = true);
  }

  @Call
  void activityPaused(IBinder token) {
    if (ask(token, record -> record.state == State.PAUSING, false)) {
      change(token, record -> record.state = State.PAUSED);
    }
  }

  @Call
  void activityStopped(IBinder token, Bundle state) {
    Bundle saved = Parcels.copy(state);
    change(
        token,
        record -> {
          record.savedState = saved;
          record.isRestorable = !record.isResumed();
        });
  }

  @Call
  void activityDestroyed(IBinder token) {
    change(token, tasks::remove);
  }

  @Call
  boolean finishActivity(IBinder token, int resultCode, Intent data, int finishTask) {
    Intent result = Parcels.copy(data);
    change(
        token,
        record -> {
          boolean endsTask =
              finishTask == Activity.FINISH_TASK_WITH_ACTIVITY
                  || finishTask == Activity.FINISH_TASK_WITH_ROOT_ACTIVITY
                      && record.task.isRoot(record);
          lifecycles.markFinishing(record, resultCode, result);
          if (endsTask) {
            record.task.living().forEach(this::cancel);
          }
        });
    return true;
  }

  @Call
  boolean finishActivityAffinity(IBinder token) {
    return change(
        token,
        record ->
            record.task.living().stream()
                .dropWhile(other -> other != record)
                .takeWhile(
                    other -> Objects.equals(other.info.taskAffinity, record.info.taskAffinity))
                .forEach(this::cancel));
  }

  @Call
  void finishSubActivity(IBinder token, String who, int requestCode) {
    change(
        token,
        record -> {
          ActivityRecord.Caller caller = new ActivityRecord.Caller(record, who, requestCode);
          tasks.records().stream().filter(sub -> caller.equals(sub.caller)).forEach(this::cancel);
        });
  }

  /** Since Android 12, Back sends the root of a launched task to the background. */
  @Call
  void onBackPressed(IBinder token, IRequestFinishCallback callback) {
    boolean isLaunchedRoot =
        ask(
            token,
            record ->
                record.task.isRoot(record)
                    && Intent.ACTION_MAIN.equals(record.intent.getAction())
                    && record.intent.hasCategory(Intent.CATEGORY_LAUNCHER),
            false);
    if (isLaunchedRoot) {
      moveActivityTaskToBack(token, true);
    } else {
      processes.send(app -> callback.requestFinish());
    }
  }

  @Call
  boolean moveActivityTaskToBack(IBinder token, boolean evenIfNotRoot) {
    return (evenIfNotRoot || ask(token, record -> record.task.isRoot(record), false))
        && change(token, record -> tasks.toBack(record.task));
  }

  @Call
  boolean shouldUpRecreateTask(IBinder token, String affinity) {
    return ask(
        token, record -> !Objects.equals(record.task.founder.info.taskAffinity, affinity), false);
  }

  @Call
  boolean navigateUpTo(IBinder token, Intent up, String type, int resultCode, Intent data) {
    ActivityRecord record = tasks.of(token);
    if (record == null) {
      return false;
    }
    List<ActivityRecord> below =
        record.task.living().stream().dropWhile(other -> other != record).skip(1).toList();
    boolean hasParent = below.stream().anyMatch(other -> other.name().equals(up.getComponent()));
    lifecycles.markFinishing(record, resultCode, Parcels.copy(data));
    if (hasParent) {
      starter.start(new Intent(up).addFlags(Intent.FLAG_ACTIVITY_CLEAR_TOP), type, token, null, -1);
    }
    lifecycles.update();
    return hasParent;
  }

  @Call
  void setRequestedOrientation(IBinder token, int orientation) {
    change(token, record -> record.orientation = orientation);
  }

  @Call
  int getRequestedOrientation(IBinder token) {
    return ask(token, record -> record.orientation, -1);
  }

  @Call
  boolean convertFromTranslucent(IBinder token) {
    return !ask(token, record -> record.isOpaque, true)
        && change(token, record -> record.isOpaque = true);
  }

  @Call
  boolean convertToTranslucent(IBinder token) {
    return ask(token, record -> record.isOpaque, false)
        && change(token, record -> record.isOpaque = false);
  }

  @Call
  int getTaskForActivity(IBinder token, boolean onlyRoot) {
    return ask(token, record -> !onlyRoot || record.task.isRoot(record) ? record.task.id : -1, -1);
  }

  @Call
  Configuration getTaskConfiguration() {
    return screen.configuration();
  }

  @Call
  boolean isTopOfTask(IBinder token) {
    return ask(token, record -> record.task.living().indexOf(record) == 0, false);
  }

  @Call
  boolean willActivityBeVisible(IBinder token) {
    return ask(token, tasks.uncovered()::contains, false);
  }

  @Call
  ComponentName getCallingActivity(IBinder token) {
    return ask(
        token, record -> record.caller == null ? null : record.caller.activity().name(), null);
  }

  @Call
  String getCallingPackage(IBinder token) {
    ComponentName caller = getCallingActivity(token);
    return caller == null ? null : caller.getPackageName();
  }
}
