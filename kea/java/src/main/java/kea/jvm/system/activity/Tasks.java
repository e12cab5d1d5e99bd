package kea.jvm.system.activity;

import android.os.IBinder;
import java.util.ArrayList;
import java.util.List;

/** The order of all activities. */
public final class Tasks {
  /** Front first. The launcher's is always among them. */
  final List<Task> all = new ArrayList<>();

  private int lastId;

  Task create(ActivityRecord founder) {
    Task task = new Task(++lastId, founder);
    all.add(0, task);
    return task;
  }

  void toFront(Task task) {
    all.remove(task);
    all.add(0, task);
  }

  void toBack(Task task) {
    all.remove(task);
    all.add(task);
  }

  void remove(ActivityRecord record) {
    record.task.records.remove(record);
    all.removeIf(task -> task.records.isEmpty());
  }

  /** Every activity, front first. */
  public List<ActivityRecord> records() {
    return all.stream().flatMap(task -> task.records.stream()).toList();
  }

  /** The activity that is, or is about to be, resumed. */
  public ActivityRecord top() {
    return records().stream().filter(record -> !record.isFinishing).findFirst().orElse(null);
  }

  /** The activity of a token, or null. */
  public ActivityRecord of(IBinder token) {
    return records().stream().filter(record -> record.token == token).findFirst().orElse(null);
  }

  /** The top activity and those that show through it, front first. */
  List<ActivityRecord> uncovered() {
    List<ActivityRecord> uncovered = new ArrayList<>();
    for (ActivityRecord record : records()) {
      if (!record.isFinishing) {
        uncovered.add(record);
        if (record.isOpaque) {
          break;
        }
      }
    }
    return uncovered;
  }

  /** Whether one of the app's activities can be seen. */
  public boolean showsApp() {
    return uncovered().stream().anyMatch(record -> record.standIn == null);
  }
}
