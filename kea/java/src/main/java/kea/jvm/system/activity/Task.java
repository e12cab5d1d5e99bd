package kea.jvm.system.activity;

import android.content.Intent;
import android.content.pm.ActivityInfo;
import java.util.ArrayList;
import java.util.List;

/** A stack of activities that Recents shows as one card. */
final class Task {
  final int id;

  /** Top first. */
  final List<ActivityRecord> records = new ArrayList<>();

  ActivityRecord founder;

  Task(int id, ActivityRecord founder) {
    this.id = id;
    this.founder = founder;
  }

  /** The activities that are not finishing, top first. */
  List<ActivityRecord> living() {
    return records.stream().filter(record -> !record.isFinishing).toList();
  }

  ActivityRecord find(ActivityRecord like) {
    return living().stream().filter(like::isSameAs).findFirst().orElse(null);
  }

  boolean isRoot(ActivityRecord record) {
    List<ActivityRecord> living = living();
    return living.indexOf(record) == living.size() - 1;
  }

  void push(ActivityRecord record) {
    records.remove(record);
    if (living().isEmpty()) {
      founder = record;
    }
    records.add(0, record);
    record.task = this;
  }

  /** Whether a new task's activity is put here instead. */
  boolean attracts(ActivityRecord record) {
    if (founder.isSameAs(record)) {
      return true;
    }
    return record.info.launchMode != ActivityInfo.LAUNCH_SINGLE_INSTANCE
        && founder.info.launchMode != ActivityInfo.LAUNCH_SINGLE_INSTANCE
        && !record.has(Intent.FLAG_ACTIVITY_NEW_DOCUMENT)
        && record.info.taskAffinity != null
        && record.info.taskAffinity.equals(founder.info.taskAffinity);
  }
}
