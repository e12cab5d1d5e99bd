package kea.jvm.system.activity;

import android.app.ActivityManager;
import android.app.IActivityClientController;
import android.app.IApplicationThread;
import android.content.Intent;
import android.content.pm.ConfigurationInfo;
import android.os.IBinder;
import java.util.ArrayList;
import java.util.List;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.system.display.Screen;
import kea.jvm.system.process.Processes;

/** {@code IActivityTaskManager}. */
@Ignores("getLockTaskModeState")
public final class TaskService {
  private final Tasks tasks;
  private final ActivityStarter starter;
  private final ActivityService activities;

  public TaskService(
      Tasks tasks,
      Lifecycles lifecycles,
      ActivityStarter starter,
      Processes processes,
      Screen screen) {
    this.tasks = tasks;
    this.starter = starter;
    activities = new ActivityService(tasks, lifecycles, starter, processes, screen);
  }

  @Call
  IActivityClientController getActivityClientController() {
    return Binders.objectOf(IActivityClientController.class, activities);
  }

  @Call
  int startActivity(
      IApplicationThread app,
      String callingPackage,
      String feature,
      Intent intent,
      String type,
      IBinder from,
      String who,
      int requestCode) {
    return starter.start(intent, type, from, who, requestCode);
  }

  @Call
  int startActivities(
      IApplicationThread app,
      String callingPackage,
      String feature,
      Intent[] intents,
      String[] types,
      IBinder from) {
    return starter.startAll(intents, types, from);
  }

  @Call
  List<ActivityManager.RunningTaskInfo> getTasks(int most) {
    List<ActivityManager.RunningTaskInfo> running = new ArrayList<>();
    for (Task task : tasks.all) {
      List<ActivityRecord> living = task.living();
      if (!living.isEmpty() && running.size() < most) {
        ActivityManager.RunningTaskInfo info = new ActivityManager.RunningTaskInfo();
        info.taskId = task.id;
        info.baseIntent = task.founder.intent.cloneFilter();
        info.baseActivity = living.get(living.size() - 1).name();
        info.topActivity = living.get(0).name();
        info.numActivities = living.size();
        running.add(info);
      }
    }
    return running;
  }

  @Call
  ConfigurationInfo getDeviceConfigurationInfo() {
    return new ConfigurationInfo();
  }
}
