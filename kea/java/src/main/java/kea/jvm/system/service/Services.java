package kea.jvm.system.service;

import android.app.ActivityManager;
import android.app.ServiceStartArgs;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ParceledListSlice;
import android.content.pm.ResolveInfo;
import android.content.pm.ServiceInfo;
import android.os.IBinder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import kea.jvm.binder.Parcels;
import kea.jvm.process.AndroidProcess;
import kea.jvm.runtime.Clock;
import kea.jvm.system.notification.Notifications;
import kea.jvm.system.packages.Components;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.process.Later;
import kea.jvm.system.process.Processes;
import kea.jvm.system.service.ServiceRecord.Binding;
import kea.jvm.system.service.ServiceRecord.Connection;
import kea.jvm.system.service.ServiceRecord.Start;

/** Creates, starts, binds and destroys the app's services. */
public final class Services {
  /** Who is bound to a service. It is called under the system's lock. */
  public interface Client {
    void connected(ComponentName name, IBinder binder, boolean isDead);
  }

  private static final long RESTART_DELAY = 1000;
  private static final int STATE = ActivityManager.PROCESS_STATE_TOP;

  final List<ServiceRecord> records = new ArrayList<>();
  final Foreground foreground;

  private final Components components;
  private final Processes processes;
  private Clock.Alarm restart;

  public Services(
      InstalledApp app, Components components, Processes processes, Notifications notifications) {
    this.components = components;
    this.processes = processes;
    foreground = new Foreground(app, processes, notifications);
    processes.onEnd(this::mourn);
  }

  public boolean hasForeground() {
    return records.stream().anyMatch(record -> record.isForeground);
  }

  /** Returns the service's name, or null if there is none for the intent. */
  public ComponentName start(Intent intent, String type, boolean promisesForeground) {
    Intent copy = Parcels.copy(intent);
    ServiceRecord record = obtain(intent, type);
    if (record == null) {
      return null;
    }
    record.isStarted = true;
    foreground.expect(record, promisesForeground, () -> stop(record));
    create(record);
    Start start = new Start(++record.lastStartId, copy, 0);
    record.starts.add(start);
    deliver(record, start);
    return record.name();
  }

  /**
   * Returns whether there is such a service. {@code key} names the connection to {@link #unbind}.
   */
  public boolean bind(Intent intent, String type, boolean creates, Object key, Client client) {
    Intent copy = Parcels.copy(intent);
    ServiceRecord record = obtain(intent, type);
    if (record == null) {
      return false;
    }
    if (record.bindingOf(intent) == null) {
      record.bindings.add(new Binding(copy));
    }
    Binding binding = record.bindingOf(intent);
    binding.connections.add(new Connection(key, client, creates));
    if (creates) {
      create(record);
    }
    if (binding.isPublished) {
      client.connected(record.name(), binding.binder, false);
    }
    if (record.isCreated && (!binding.isRequested || binding.wantsRebind)) {
      request(record, binding);
    }
    return true;
  }

  public boolean unbind(Object key) {
    boolean wasBound = false;
    for (ServiceRecord record : List.copyOf(records)) {
      boolean wasNeeded = record.isNeeded();
      for (Binding binding : record.bindings) {
        wasBound |= binding.connections.removeIf(connection -> connection.key() == key);
        if (binding.connections.isEmpty()) {
          release(record, binding);
        }
      }
      if (wasNeeded || record.connections().findAny().isEmpty()) {
        destroyIfUnneeded(record);
      }
    }
    return wasBound;
  }

  void stop(ServiceRecord record) {
    record.isStarted = false;
    record.starts.clear();
    destroyIfUnneeded(record);
  }

  /** The record of the service that an intent means, or null. */
  ServiceRecord find(Intent intent, String type) {
    ServiceInfo info = resolve(intent, type);
    return info == null ? null : find(record -> record.name().equals(info.getComponentName()));
  }

  ServiceRecord find(Predicate<ServiceRecord> test) {
    return records.stream().filter(test).findFirst().orElse(null);
  }

  private ServiceInfo resolve(Intent intent, String type) {
    List<ResolveInfo> found = components.services(intent, type, 0);
    return found.isEmpty() ? null : found.get(0).serviceInfo;
  }

  private ServiceRecord obtain(Intent intent, String type) {
    ServiceRecord record = find(intent, type);
    ServiceInfo info = record == null ? resolve(intent, type) : null;
    if (info != null) {
      record = new ServiceRecord(info);
      records.add(record);
    }
    return record;
  }

  private void create(ServiceRecord record) {
    if (record.isCreated) {
      return;
    }
    record.isCreated = true;
    processes.start(app -> app.scheduleCreateService(record.token, record.info, null, STATE));
    record.bindings.stream()
        .filter(binding -> !binding.connections.isEmpty())
        .forEach(binding -> request(record, binding));
    record.starts.forEach(start -> deliver(record, start));
  }

  private void deliver(ServiceRecord record, Start start) {
    ServiceStartArgs args =
        new ServiceStartArgs(false, start.id(), start.flags(), Parcels.copy(start.intent()));
    processes.send(
        app -> app.scheduleServiceArgs(record.token, new ParceledListSlice<>(List.of(args))));
  }

  void request(ServiceRecord record, Binding binding) {
    boolean isRebind = binding.isRequested;
    binding.isRequested = true;
    binding.isBound = true;
    binding.wantsRebind = false;
    Intent intent = Parcels.copy(binding.intent);
    processes.send(app -> app.scheduleBindService(record.token, intent, isRebind, STATE, 0));
  }

  private void release(ServiceRecord record, Binding binding) {
    if (binding.isBound) {
      binding.isBound = false;
      Intent intent = Parcels.copy(binding.intent);
      processes.send(app -> app.scheduleUnbindService(record.token, intent));
    }
  }

  private void destroyIfUnneeded(ServiceRecord record) {
    if (record.isNeeded() || !records.remove(record)) {
      return;
    }
    record.connections().forEach(left -> left.client().connected(record.name(), null, true));
    record.bindings.forEach(binding -> release(record, binding));
    foreground.destroy(record);
    if (record.isCreated) {
      processes.send(app -> app.scheduleStopService(record.token));
    }
  }

  /** After a kill, the services that asked for it come back. */
  private void mourn(AndroidProcess.End end) {
    Later.cancel(restart);
    for (ServiceRecord record : records) {
      foreground.forget(record);
      record.bindings.clear();
      record.isCreated = false;
    }
    records.removeIf(
        record ->
            end != AndroidProcess.End.KILLED
                || !record.isStarted
                || !record.isSticky && record.starts.isEmpty());
    if (!records.isEmpty()) {
      restart = Later.after(RESTART_DELAY, () -> records.forEach(this::revive));
    }
  }

  private void revive(ServiceRecord record) {
    if (record.isStarted && !record.isCreated) {
      if (record.starts.isEmpty()) {
        record.starts.add(new Start(++record.lastStartId, null, 0));
      }
      create(record);
    }
  }
}
