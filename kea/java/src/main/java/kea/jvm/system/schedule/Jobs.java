package kea.jvm.system.schedule;

import android.Manifest;
import android.app.job.JobInfo;
import android.app.job.JobParameters;
import android.app.job.JobScheduler;
import android.app.job.JobService;
import android.app.job.JobWorkItem;
import android.content.Intent;
import android.content.pm.ParceledListSlice;
import android.content.pm.ResolveInfo;
import android.os.Build;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import kea.jvm.binder.Call;
import kea.jvm.binder.Parcels;
import kea.jvm.process.AndroidProcess;
import kea.jvm.process.Blame;
import kea.jvm.runtime.Clock;
import kea.jvm.system.content.Observers;
import kea.jvm.system.hardware.Connection;
import kea.jvm.system.packages.Components;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.process.Later;
import kea.jvm.system.process.Processes;
import kea.jvm.system.service.Services;

/** {@code IJobScheduler}. */
public final class Jobs {
  private static final int MOST = 150;

  private final InstalledApp app;
  private final Components components;
  private final Services services;
  private final Processes processes;
  private final Connection connection;
  private final List<Job> jobs = new ArrayList<>();
  private final List<JobRun> runs = new ArrayList<>();
  private Clock.Alarm next;

  public Jobs(
      InstalledApp app,
      Components components,
      Services services,
      Processes processes,
      Observers observers,
      Connection connection) {
    this.app = app;
    this.components = components;
    this.services = services;
    this.processes = processes;
    this.connection = connection;
    connection.onChange(this::plan);
    processes.onEnd(this::mourn);
    observers.onChange(
        uri -> {
          jobs.forEach(job -> job.noteChange(uri));
          plan();
        });
  }

  @Call
  int schedule(String namespace, JobInfo info) {
    add(namespace, info);
    return JobScheduler.RESULT_SUCCESS;
  }

  @Call
  int enqueue(String namespace, JobInfo info, JobWorkItem given) {
    JobWorkItem work = Parcels.copy(given, JobWorkItem.CREATOR);
    Job job = find(namespace, info.getId());
    if (job == null || !job.info.equals(info)) {
      job = add(namespace, info);
    }
    work.setWorkId(++job.lastWorkId);
    job.waitingWork.add(work);
    return JobScheduler.RESULT_SUCCESS;
  }

  @Call
  void cancel(String namespace, int id) {
    drop(job -> job.is(namespace, id));
  }

  @Call
  void cancelAll() {
    drop(job -> true);
  }

  @Call
  void cancelAllInNamespace(String namespace) {
    drop(job -> Objects.equals(job.namespace, namespace));
  }

  @Call
  Map<String, ParceledListSlice<JobInfo>> getAllPendingJobs() {
    Map<String, ParceledListSlice<JobInfo>> all = new LinkedHashMap<>();
    jobs.forEach(job -> all.computeIfAbsent(job.namespace, this::getAllPendingJobsInNamespace));
    return all;
  }

  @Call
  ParceledListSlice<JobInfo> getAllPendingJobsInNamespace(String namespace) {
    return new ParceledListSlice<>(
        jobs.stream()
            .filter(job -> Objects.equals(job.namespace, namespace))
            .map(job -> Parcels.copy(job.info, JobInfo.CREATOR))
            .collect(Collectors.toCollection(ArrayList::new)));
  }

  @Call
  JobInfo getPendingJob(String namespace, int id) {
    Job job = find(namespace, id);
    return job == null ? null : Parcels.copy(job.info, JobInfo.CREATOR);
  }

  @Call
  int getPendingJobReason(String namespace, int id) {
    Job job = find(namespace, id);
    if (job == null) {
      return JobScheduler.PENDING_JOB_REASON_INVALID_JOB_ID;
    }
    return isRunning(job)
        ? JobScheduler.PENDING_JOB_REASON_EXECUTING
        : Objects.requireNonNullElse(
            job.obstacle(connection.isOnline()),
            JobScheduler.PENDING_JOB_REASON_CONSTRAINT_MINIMUM_LATENCY);
  }

  @Call
  boolean canRunUserInitiatedJobs() {
    return app.requestedPermissions().contains(Manifest.permission.RUN_USER_INITIATED_JOBS);
  }

  private Job find(String namespace, int id) {
    return jobs.stream().filter(job -> job.is(namespace, id)).findFirst().orElse(null);
  }

  /** A job replaces the one of its id, and takes over that one's work. */
  private Job add(String namespace, JobInfo info) {
    check(info);
    Job job = new Job(namespace, Parcels.copy(info, JobInfo.CREATOR));
    Job old = find(namespace, info.getId());
    if (old != null) {
      job.waitingWork.addAll(old.takenWork);
      job.waitingWork.addAll(old.waitingWork);
      job.lastWorkId = old.lastWorkId;
      drop(other -> other == old);
    } else if (jobs.size() > MOST) {
      throw Blame.onApp(
          new IllegalStateException("Apps may not schedule more than " + MOST + " distinct jobs"));
    }
    jobs.add(job);
    plan();
    return job;
  }

  private void check(JobInfo info) {
    List<ResolveInfo> found =
        components.services(new Intent().setComponent(info.getService()), null, 0);
    if (found.isEmpty()) {
      throw Blame.onApp(new IllegalArgumentException("No such service " + info.getService()));
    }
    if (!JobService.PERMISSION_BIND.equals(found.get(0).serviceInfo.permission)) {
      throw Blame.onApp(
          new IllegalArgumentException(
              "Scheduled service %s does not require %s permission"
                  .formatted(info.getService(), JobService.PERMISSION_BIND)));
    }
    List<String> asked = app.requestedPermissions();
    if (info.isPersisted() && !asked.contains(Manifest.permission.RECEIVE_BOOT_COMPLETED)) {
      throw Blame.onApp(
          new IllegalArgumentException(
              "Requested job cannot be persisted without holding "
                  + Manifest.permission.RECEIVE_BOOT_COMPLETED
                  + " permission"));
    }
    if (info.getRequiredNetwork() != null
        && app.targetSdk() >= Build.VERSION_CODES.UPSIDE_DOWN_CAKE
        && !asked.contains(Manifest.permission.ACCESS_NETWORK_STATE)) {
      throw Blame.onApp(
          new SecurityException(
              Manifest.permission.ACCESS_NETWORK_STATE
                  + " required for jobs with a connectivity constraint"));
    }
  }

  private void drop(Predicate<Job> test) {
    jobs.removeIf(test);
    runs.stream()
        .filter(run -> test.test(run.job))
        .forEach(run -> run.stop(JobParameters.STOP_REASON_CANCELLED_BY_APP));
    plan();
  }

  /** Also true while the job that this one replaced is stopping. */
  private boolean isRunning(Job job) {
    return runs.stream().anyMatch(run -> run.job.is(job.namespace, job.info.getId()));
  }

  private void plan() {
    Later.cancel(next);
    boolean isOnline = connection.isOnline();
    jobs.stream()
        .filter(job -> !isRunning(job))
        .min(Comparator.comparingLong(job -> job.delay(isOnline)))
        .ifPresent(job -> next = Later.after(Math.max(job.delay(isOnline), 1), () -> run(job)));
  }

  private void run(Job job) {
    JobRun run = new JobRun(job, services, processes, this::finish);
    runs.add(run);
    run.start();
    plan();
  }

  private void finish(JobRun run, boolean wantsRetry) {
    runs.remove(run);
    if (wantsRetry) {
      run.job.backOff();
    } else if (run.job.info.isPeriodic()) {
      run.job.awaitNextPeriod();
    } else {
      jobs.remove(run.job);
    }
    plan();
  }

  private void mourn(AndroidProcess.End end) {
    jobs.removeIf(job -> end == AndroidProcess.End.FORCE_STOPPED);
    List.copyOf(runs).forEach(run -> run.end(true));
    plan();
  }
}
