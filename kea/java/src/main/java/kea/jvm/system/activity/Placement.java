package kea.jvm.system.activity;

import android.app.Activity;
import android.app.ActivityManager;
import android.content.Intent;
import android.content.pm.ActivityInfo;

/**
 * Puts an activity into a task, or reuses an instance, by its launch mode and the intent's flags.
 * The rules are those of {@code ActivityStarter} in Android's system server.
 */
final class Placement {
  private final Tasks tasks;
  private final Lifecycles lifecycles;
  private final ActivityRecord record;
  private final ActivityRecord source;

  Placement(Tasks tasks, Lifecycles lifecycles, ActivityRecord record, ActivityRecord source) {
    this.tasks = tasks;
    this.lifecycles = lifecycles;
    this.record = record;
    this.source = source;
  }

  int place() {
    if (record.has(Intent.FLAG_ACTIVITY_NEW_TASK)) {
      lifecycles.answerCaller(record, Activity.RESULT_CANCELED, null);
    }
    Task task = chooseTask();
    if (task == null) {
      tasks.create(record).push(record);
      return ActivityManager.START_SUCCESS;
    }
    tasks.toFront(task);
    if (record.has(Intent.FLAG_ACTIVITY_CLEAR_TASK) && wantsOwnTask()) {
      task.living().forEach(this::clear);
    }
    ActivityRecord reused = reusedIn(task);
    if (reused != null) {
      lifecycles.answerCaller(record, Activity.RESULT_CANCELED, null);
      lifecycles.giveNewIntent(reused, record.intent);
      return ActivityManager.START_DELIVERED_TO_TOP;
    }
    if (onlyBringsForward(task)) {
      return ActivityManager.START_TASK_TO_FRONT;
    }
    task.push(record);
    return ActivityManager.START_SUCCESS;
  }

  private boolean isSingle() {
    return record.info.launchMode >= ActivityInfo.LAUNCH_SINGLE_TASK;
  }

  private boolean isSingleTop() {
    return record.has(Intent.FLAG_ACTIVITY_SINGLE_TOP)
        || record.info.launchMode == ActivityInfo.LAUNCH_SINGLE_TOP;
  }

  /** An activity that owes a result stays in its caller's task. */
  private boolean wantsOwnTask() {
    return source == null
        || record.caller == null
            && (record.has(Intent.FLAG_ACTIVITY_NEW_TASK | Intent.FLAG_ACTIVITY_NEW_DOCUMENT)
                || isSingle()
                || source.info.launchMode == ActivityInfo.LAUNCH_SINGLE_INSTANCE);
  }

  /** Null asks for a new task. */
  private Task chooseTask() {
    if (!wantsOwnTask()) {
      return source.task;
    }
    if (record.has(Intent.FLAG_ACTIVITY_MULTIPLE_TASK) && !isSingle()) {
      return null;
    }
    return tasks.all.stream().filter(task -> task.attracts(record)).findFirst().orElse(null);
  }

  /** Clears or reorders the task as the flags ask, and gives the instance that gets the intent. */
  private ActivityRecord reusedIn(Task task) {
    ActivityRecord instance = task.find(record);
    if (instance == null) {
      return null;
    }
    if (record.has(Intent.FLAG_ACTIVITY_CLEAR_TOP) || isSingle() && record.caller == null) {
      task.living().stream().takeWhile(above -> above != instance).forEach(this::clear);
      if (isSingle() || isSingleTop()) {
        return instance;
      }
      clear(instance);
      task.push(record);
      return null;
    }
    if (record.has(Intent.FLAG_ACTIVITY_REORDER_TO_FRONT)) {
      task.push(instance);
      return instance;
    }
    return isSingleTop() && instance == task.living().get(0) ? instance : null;
  }

  /** A tap on the app's icon shows its task as it was left. */
  private boolean onlyBringsForward(Task task) {
    if (!wantsOwnTask() || record.task != null || task.living().isEmpty() || isSingle()) {
      return false;
    }
    if (task.founder.isSameAs(record)) {
      return task.founder.intent.filterEquals(record.intent)
          && !record.has(Intent.FLAG_ACTIVITY_CLEAR_TOP);
    }
    return record.has(Intent.FLAG_ACTIVITY_RESET_TASK_IF_NEEDED);
  }

  private void clear(ActivityRecord other) {
    lifecycles.markFinishing(other, Activity.RESULT_CANCELED, null);
  }
}
