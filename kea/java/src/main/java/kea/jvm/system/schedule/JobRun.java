package kea.jvm.system.schedule;

import android.app.job.IJobCallback;
import android.app.job.IJobService;
import android.app.job.JobInfo;
import android.app.job.JobParameters;
import android.app.job.JobWorkItem;
import android.content.Intent;
import android.net.Uri;
import android.os.IBinder;
import java.util.Arrays;
import java.util.function.BiConsumer;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.binder.Parcels;
import kea.jvm.runtime.Clock;
import kea.jvm.system.process.Later;
import kea.jvm.system.process.Processes;
import kea.jvm.system.service.Services;

/** One run of a job: binds its service, and answers {@code IJobCallback}. */
@Ignores({"updateEstimatedNetworkBytes", "updateTransferredNetworkBytes"})
final class JobRun {
  private static final long TIME_LIMIT = 600_000;

  final Job job;

  private final Services services;
  private final Processes processes;
  private final BiConsumer<JobRun, Boolean> onEnd;
  private final boolean isOverdue;
  private final IBinder callback = Binders.objectOf(IJobCallback.class, this).asBinder();
  private IJobService service;
  private Clock.Alarm timeLimit;
  private boolean isStopping;
  private boolean isOver;

  /** {@code onEnd} is told whether the job wants another try. */
  JobRun(Job job, Services services, Processes processes, BiConsumer<JobRun, Boolean> onEnd) {
    this.job = job;
    this.services = services;
    this.processes = processes;
    this.onEnd = onEnd;
    isOverdue = job.isOverdue();
  }

  void start() {
    timeLimit = Later.after(TIME_LIMIT, () -> stop(JobParameters.STOP_REASON_TIMEOUT));
    Intent intent = new Intent().setComponent(job.info.getService());
    if (!services.bind(intent, null, true, this, (name, binder, isDead) -> connected(binder))) {
      end(false);
    }
  }

  private void connected(IBinder binder) {
    service = IJobService.Stub.asInterface(binder);
    if (service == null || isStopping) {
      end(false);
    } else {
      JobParameters parameters = parameters();
      processes.send(app -> service.startJob(parameters));
    }
  }

  void stop(int reason) {
    if (service != null && !isStopping) {
      JobParameters parameters = parameters();
      parameters.setStopReason(reason, 0, null);
      processes.send(app -> service.stopJob(parameters));
    }
    isStopping = true;
  }

  void end(boolean wantsRetry) {
    if (!isOver) {
      isOver = true;
      timeLimit.cancel();
      services.unbind(this);
      onEnd.accept(this, wantsRetry);
    }
  }

  private JobParameters parameters() {
    JobInfo info = Parcels.copy(job.info, JobInfo.CREATOR);
    Uri[] uris = job.changedUris.isEmpty() ? null : job.changedUris.toArray(Uri[]::new);
    String[] authorities =
        uris == null
            ? null
            : Arrays.stream(uris).map(Uri::getAuthority).distinct().toArray(String[]::new);
    return new JobParameters(
        callback,
        job.namespace,
        info.getId(),
        info.getExtras(),
        info.getTransientExtras(),
        info.getClipData(),
        info.getClipGrantFlags(),
        isOverdue,
        info.isExpedited(),
        info.isUserInitiated(),
        uris,
        authorities,
        null);
  }

  @Call
  void acknowledgeStartMessage(int id, boolean isOngoing) {
    if (!isOngoing) {
      end(false);
    }
  }

  @Call
  void acknowledgeStopMessage(int id, boolean wantsRetry) {
    end(wantsRetry);
  }

  @Call
  void jobFinished(int id, boolean wantsRetry) {
    end(wantsRetry);
  }

  /** The job ends when it asks for more and has completed all that it took. */
  @Call
  JobWorkItem dequeueWork() {
    if (isOver || isStopping) {
      return null;
    }
    if (job.waitingWork.isEmpty()) {
      if (job.takenWork.isEmpty()) {
        end(false);
      }
      return null;
    }
    JobWorkItem work = job.waitingWork.remove(0);
    work.bumpDeliveryCount();
    job.takenWork.add(work);
    return Parcels.copy(work, JobWorkItem.CREATOR);
  }

  @Call
  boolean completeWork(int id, int workId) {
    return isOver || job.takenWork.removeIf(work -> work.getWorkId() == workId);
  }
}
