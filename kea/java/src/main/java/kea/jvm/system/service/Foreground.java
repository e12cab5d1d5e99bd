package kea.jvm.system.service;

import android.app.Notification;
import android.app.RemoteServiceException.CannotPostForegroundServiceNotificationException;
import android.app.RemoteServiceException.ForegroundServiceDidNotStartInTimeException;
import android.app.Service;
import android.os.Build;
import android.os.Bundle;
import kea.jvm.process.Blame;
import kea.jvm.system.notification.Notifications;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.process.Later;
import kea.jvm.system.process.Processes;

/** Foreground services: their notifications, and the promise to call {@code startForeground}. */
final class Foreground {
  private static final long PROMISE_TIMEOUT = 30_000;

  private final InstalledApp app;
  private final Processes processes;
  private final Notifications notifications;

  Foreground(InstalledApp app, Processes processes, Notifications notifications) {
    this.app = app;
    this.processes = processes;
    this.notifications = notifications;
  }

  /** Each start replaces the promise of the one before. */
  void expect(ServiceRecord record, boolean isPromised, Runnable stop) {
    if (!isPromised || record.isForeground || app.targetSdk() < Build.VERSION_CODES.O) {
      settle(record);
    } else if (!record.owesForeground) {
      record.owesForeground = true;
      record.foregroundTimeout = Later.after(PROMISE_TIMEOUT, stop);
    }
  }

  void enter(ServiceRecord record, int id, Notification notification, int askedType) {
    if (notification == null) {
      throw Blame.onApp(new IllegalArgumentException("null notification"));
    }
    int type = ForegroundTypes.resolve(app, record.info.getForegroundServiceType(), askedType);
    // The promise counts as kept even if the type is then refused.
    settle(record);
    ForegroundTypes.enforce(app, type, askedType);
    if (record.notificationId != id) {
      removeNotification(record);
    }
    record.isForeground = true;
    record.foregroundType = type;
    record.notificationId = id;
    notifications.postForService(id, notification, this::crashForBadNotification);
  }

  void leave(ServiceRecord record, int flags) {
    record.isForeground = false;
    record.foregroundType = 0;
    if ((flags & Service.STOP_FOREGROUND_REMOVE) != 0) {
      removeNotification(record);
    } else if (record.notificationId != 0) {
      notifications.releaseFromService(record.notificationId);
      if ((flags & Service.STOP_FOREGROUND_DETACH) != 0) {
        record.notificationId = 0;
      }
    }
  }

  void destroy(ServiceRecord record) {
    if (record.owesForeground) {
      String message =
          "Context.startForegroundService() did not then call Service.startForeground(): "
              + "ServiceRecord{u0 "
              + record.name().flattenToShortString()
              + "}";
      Bundle extras =
          ForegroundServiceDidNotStartInTimeException.createExtrasForService(record.name());
      processes.send(
          thread ->
              thread.scheduleCrash(
                  message, ForegroundServiceDidNotStartInTimeException.TYPE_ID, extras));
    }
    forget(record);
  }

  void forget(ServiceRecord record) {
    settle(record);
    leave(record, Service.STOP_FOREGROUND_REMOVE);
  }

  private void crashForBadNotification() {
    processes.send(
        thread ->
            thread.scheduleCrash(
                "Bad notification for startForeground",
                CannotPostForegroundServiceNotificationException.TYPE_ID,
                null));
  }

  private static void settle(ServiceRecord record) {
    record.owesForeground = false;
    Later.cancel(record.foregroundTimeout);
  }

  private void removeNotification(ServiceRecord record) {
    if (record.notificationId != 0) {
      notifications.removeForService(record.notificationId);
      record.notificationId = 0;
    }
  }
}
