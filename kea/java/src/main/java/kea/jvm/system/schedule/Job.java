package kea.jvm.system.schedule;

import android.app.job.JobInfo;
import android.app.job.JobScheduler;
import android.app.job.JobWorkItem;
import android.net.Uri;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import kea.jvm.runtime.Clock;
import kea.jvm.system.content.Observers;

/** A scheduled job, and when it may next run. Times are uptimes. */
final class Job {
  private static final long NEVER = Long.MAX_VALUE;

  final String namespace;
  final List<JobWorkItem> waitingWork = new ArrayList<>();
  final List<JobWorkItem> takenWork = new ArrayList<>();
  final Set<Uri> changedUris = new LinkedHashSet<>();
  final JobInfo info;
  int lastWorkId;

  private long earliest;
  private long deadline;
  private long periodEnd;
  private int failures;

  Job(String namespace, JobInfo info) {
    this.namespace = namespace;
    this.info = info;
    if (info.isPeriodic()) {
      periodEnd = Clock.uptimeMillis();
      awaitNextPeriod();
    } else {
      earliest = Clock.after(info.getMinLatencyMillis());
      deadline = info.hasLateConstraint() ? Clock.after(info.getMaxExecutionDelayMillis()) : NEVER;
    }
  }

  boolean is(String otherNamespace, int id) {
    return info.getId() == id && Objects.equals(namespace, otherNamespace);
  }

  /** A periodic job runs in the last, flexible part of each period. */
  void awaitNextPeriod() {
    periodEnd = Math.max(periodEnd, Clock.uptimeMillis()) + info.getIntervalMillis();
    earliest = periodEnd - info.getFlexMillis();
    deadline = NEVER;
    failures = 0;
  }

  void backOff() {
    failures++;
    long first = info.getInitialBackoffMillis();
    double delay =
        info.getBackoffPolicy() == JobInfo.BACKOFF_POLICY_LINEAR
            ? (double) first * failures
            : Math.scalb((double) first, failures - 1);
    earliest = Clock.after((long) Math.min(delay, JobInfo.MAX_BACKOFF_DELAY_MILLIS));
    deadline = NEVER;
    waitingWork.addAll(0, takenWork);
    takenWork.clear();
  }

  void noteChange(Uri uri) {
    for (JobInfo.TriggerContentUri trigger : triggers()) {
      boolean withDescendants =
          (trigger.getFlags() & JobInfo.TriggerContentUri.FLAG_NOTIFY_FOR_DESCENDANTS) != 0;
      if (Observers.reaches(uri, trigger.getUri(), withDescendants)) {
        if (changedUris.isEmpty()) {
          earliest = Math.max(earliest, Clock.after(info.getTriggerContentUpdateDelay()));
        }
        changedUris.add(uri);
      }
    }
  }

  boolean isOverdue() {
    return deadline <= Clock.uptimeMillis();
  }

  /** How long until it runs, as things stand. */
  long delay(boolean isOnline) {
    long due = obstacle(isOnline) == null ? Math.min(earliest, deadline) : deadline;
    return due - Clock.uptimeMillis();
  }

  /** The unmet constraint's {@code PENDING_JOB_REASON}, or null. The device charges, in use. */
  Integer obstacle(boolean isOnline) {
    if (info.getRequiredNetwork() != null && !isOnline) {
      return JobScheduler.PENDING_JOB_REASON_CONSTRAINT_CONNECTIVITY;
    }
    if (info.isRequireDeviceIdle()) {
      return JobScheduler.PENDING_JOB_REASON_CONSTRAINT_DEVICE_IDLE;
    }
    if (!triggers().isEmpty() && changedUris.isEmpty()) {
      return JobScheduler.PENDING_JOB_REASON_CONSTRAINT_CONTENT_TRIGGER;
    }
    return null;
  }

  private List<JobInfo.TriggerContentUri> triggers() {
    return info.getTriggerContentUris() == null ? List.of() : List.of(info.getTriggerContentUris());
  }
}
