package kea.jvm.system.service;

import android.app.ActivityManager;
import android.app.ActivityThread;
import android.app.IApplicationThread;
import android.app.IServiceConnection;
import android.app.Notification;
import android.app.Service;
import android.content.ComponentName;
import android.content.Context;
import android.content.Intent;
import android.os.IBinder;
import java.util.ArrayList;
import java.util.List;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.process.Processes;
import kea.jvm.system.service.ServiceRecord.Binding;
import kea.jvm.system.service.ServiceRecord.Start;

/** The calls of {@code IActivityManager} about services. */
@Ignores({"updateServiceGroup", "shouldServiceTimeOut", "getRunningServiceControlPanel"})
public final class ServiceCalls {
  private final Services services;
  private final Processes processes;

  public ServiceCalls(Services services, Processes processes) {
    this.services = services;
    this.processes = processes;
  }

  private ServiceRecord of(IBinder token) {
    return services.find(record -> record.token == token);
  }

  @Call
  ComponentName startService(
      IApplicationThread app, Intent intent, String type, boolean promisesForeground) {
    return services.start(intent, type, promisesForeground);
  }

  @Call
  int stopService(IApplicationThread app, Intent intent, String type) {
    ServiceRecord record = services.find(intent, type);
    if (record == null) {
      return 0;
    }
    services.stop(record);
    return 1;
  }

  @Call
  boolean stopServiceToken(ComponentName name, IBinder token, int startId) {
    ServiceRecord record = of(token);
    if (record == null) {
      return false;
    }
    if (startId >= 0 && startId != record.lastStartId) {
      record.starts.removeIf(start -> start.id() <= startId);
      return false;
    }
    services.stop(record);
    return true;
  }

  @Call
  void serviceDoneExecuting(IBinder token, int step, int startId, int mode) {
    ServiceRecord record = of(token);
    if (record == null || step != ActivityThread.SERVICE_DONE_EXECUTING_START) {
      return;
    }
    record.isSticky = mode == Service.START_STICKY;
    if (mode == Service.START_REDELIVER_INTENT) {
      record.starts.replaceAll(
          start ->
              start.id() == startId
                  ? new Start(startId, start.intent(), Service.START_FLAG_REDELIVERY)
                  : start);
    } else {
      record.starts.removeIf(start -> start.id() == startId);
    }
  }

  @Call
  int bindServiceInstance(
      IApplicationThread app,
      IBinder activity,
      Intent intent,
      String type,
      IServiceConnection connection,
      long flags) {
    Services.Client client =
        (name, binder, isDead) ->
            processes.send(thread -> connection.connected(name, binder, isDead));
    boolean creates = (flags & Context.BIND_AUTO_CREATE) != 0;
    return services.bind(intent, type, creates, connection, client) ? 1 : 0;
  }

  @Call
  boolean unbindService(IServiceConnection connection) {
    return services.unbind(connection);
  }

  @Call
  void publishService(IBinder token, Intent intent, IBinder binder) {
    ServiceRecord record = of(token);
    Binding binding = record == null ? null : record.bindingOf(intent);
    if (binding != null && !binding.isPublished) {
      binding.binder = binder;
      binding.isPublished = true;
      List.copyOf(binding.connections)
          .forEach(connection -> connection.client().connected(record.name(), binder, false));
    }
  }

  @Call
  void unbindFinished(IBinder token, Intent intent) {
    ServiceRecord record = of(token);
    Binding binding = record == null ? null : record.bindingOf(intent);
    if (binding != null && binding.connections.isEmpty()) {
      binding.wantsRebind = true;
    } else if (binding != null) {
      services.request(record, binding);
    }
  }

  @Call
  IBinder peekService(Intent intent, String type) {
    ServiceRecord record = services.find(intent, type);
    Binding binding = record == null ? null : record.bindingOf(intent);
    return binding == null ? null : binding.binder;
  }

  @Call
  void setServiceForeground(
      ComponentName name, IBinder token, int id, Notification notification, int flags, int type) {
    ServiceRecord record = of(token);
    if (record != null && id != 0) {
      services.foreground.enter(record, id, notification, type);
    } else if (record != null) {
      services.foreground.leave(record, flags);
    }
  }

  @Call
  int getForegroundServiceType(ComponentName name, IBinder token) {
    return of(token) == null ? 0 : of(token).foregroundType;
  }

  @Call
  List<ActivityManager.RunningServiceInfo> getServices(int most) {
    return new ArrayList<>(
        services.records.stream().limit(Math.max(most, 0)).map(this::describe).toList());
  }

  private ActivityManager.RunningServiceInfo describe(ServiceRecord record) {
    ActivityManager.RunningServiceInfo info = new ActivityManager.RunningServiceInfo();
    info.service = record.name();
    info.pid = record.isCreated ? processes.running().pid() : 0;
    info.uid = InstalledApp.UID;
    info.process = record.info.processName;
    info.started = record.isStarted;
    info.foreground = record.isForeground;
    info.activeSince = record.since;
    info.clientCount = (int) record.connections().count();
    info.flags =
        (record.isStarted ? ActivityManager.RunningServiceInfo.FLAG_STARTED : 0)
            | (record.isForeground ? ActivityManager.RunningServiceInfo.FLAG_FOREGROUND : 0);
    return info;
  }
}
