package kea.jvm.system.activity;

import android.app.Activity;
import android.app.ActivityManager;
import android.app.IAppTask;
import android.app.IApplicationThread;
import android.content.pm.ParceledListSlice;
import android.os.IBinder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;
import kea.jvm.binder.Parcels;

/** The calls of {@code IActivityTaskManager} by which an app manages its own tasks. */
public final class AppTasks {
  private final Tasks tasks;
  private final Lifecycles lifecycles;

  public AppTasks(Tasks tasks, Lifecycles lifecycles) {
    this.tasks = tasks;
    this.lifecycles = lifecycles;
  }

  private Stream<Task> ofApp() {
    return tasks.all.stream()
        .filter(task -> task.founder.standIn == null && !task.living().isEmpty());
  }

  @Call
  List<IBinder> getAppTasks() {
    return ofApp()
        .map(task -> Binders.objectOf(IAppTask.class, new Handle(task)).asBinder())
        .toList();
  }

  @Call
  ParceledListSlice<ActivityManager.RecentTaskInfo> getRecentTasks(int most) {
    return new ParceledListSlice<>(
        new ArrayList<>(
            ofApp().limit(Math.max(most, 0)).map(task -> new Handle(task).getTaskInfo()).toList()));
  }

  @Call
  void moveTaskToFront(IApplicationThread app, String packageName, int id) {
    ofApp()
        .filter(task -> task.id == id)
        .findFirst()
        .ifPresent(task -> new Handle(task).moveToFront());
  }

  /** {@code IAppTask}. */
  private final class Handle {
    private final Task task;

    Handle(Task task) {
      this.task = task;
    }

    @Call
    ActivityManager.RecentTaskInfo getTaskInfo() {
      List<ActivityRecord> living = task.living();
      ActivityManager.RecentTaskInfo info = new ActivityManager.RecentTaskInfo();
      info.taskId = task.id;
      info.persistentId = task.id;
      info.isRunning = !living.isEmpty();
      info.id = info.isRunning ? task.id : -1;
      info.baseIntent = Parcels.copy(task.founder.intent);
      info.numActivities = living.size();
      if (info.isRunning) {
        info.baseActivity = living.get(living.size() - 1).name();
        info.topActivity = living.get(0).name();
      }
      return info;
    }

    /** An app in the background may not bring itself to the front. */
    @Call
    void moveToFront() {
      if (tasks.showsApp() && tasks.all.contains(task)) {
        tasks.toFront(task);
        lifecycles.update();
      }
    }

    @Call
    void finishAndRemoveTask() {
      task.living()
          .forEach(record -> lifecycles.markFinishing(record, Activity.RESULT_CANCELED, null));
      lifecycles.update();
    }
  }
}
