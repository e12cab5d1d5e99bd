package kea.jvm.system.broadcast;

import android.Manifest;
import android.app.ActivityManager;
import android.app.IApplicationThread;
import android.content.Context;
import android.content.IIntentReceiver;
import android.content.Intent;
import android.content.IntentFilter;
import android.content.pm.ResolveInfo;
import android.os.Build;
import android.os.Bundle;
import android.os.IBinder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import kea.jvm.binder.Call;
import kea.jvm.binder.Parcels;
import kea.jvm.process.AndroidProcess;
import kea.jvm.process.Blame;
import kea.jvm.system.packages.Components;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.process.Processes;

/** The calls of {@code IActivityManager} about broadcasts: who gets which. */
public final class Broadcasts {
  private record Registration(
      IIntentReceiver receiver, IntentFilter filter, String permission, boolean isExported) {}

  private final InstalledApp app;
  private final Components components;
  private final Processes processes;
  private final BroadcastQueue queue;
  private final List<Registration> registrations = new ArrayList<>();
  private final List<Intent> stickies = new ArrayList<>();

  /** The system's broadcasts do not start an app that was force-stopped, or has never run. */
  private boolean wasStopped = true;

  public Broadcasts(InstalledApp app, Components components, Processes processes) {
    this.app = app;
    this.components = components;
    this.processes = processes;
    queue = new BroadcastQueue(processes);
    processes.onEnd(
        end -> {
          registrations.clear();
          wasStopped = end == AndroidProcess.End.FORCE_STOPPED;
        });
  }

  /** Sends a broadcast of the system's. The caller holds the system's lock. */
  public void send(Intent intent) {
    enqueue(new Broadcast(Parcels.copy(intent)), intent.getType(), false);
  }

  /** As {@link #send}, but as another app: only to receivers that are exported. */
  public void sendFromOutside(Intent intent) {
    Broadcast broadcast = new Broadcast(Parcels.copy(intent));
    broadcast.needsExport = true;
    enqueue(broadcast, intent.getType(), false);
  }

  /** As {@link #send}, and also to each receiver that registers later. */
  public void sendSticky(Intent intent) {
    stick(intent);
    send(intent);
  }

  /** Sends for the app, as its pending intents do. {@code resultTo} may be null. */
  public void sendForApp(Intent intent, String type, int code, IIntentReceiver resultTo) {
    Broadcast broadcast = new Broadcast(Parcels.copy(intent));
    broadcast.result = new Broadcast.Result(code, null, null);
    broadcast.resultTo = resultTo;
    broadcast.isOrdered = resultTo != null;
    enqueue(broadcast, type, true);
  }

  @Call
  int broadcastIntentWithFeature(
      IApplicationThread thread,
      String feature,
      Intent intent,
      String type,
      IIntentReceiver resultTo,
      int code,
      String data,
      Bundle extras,
      String[] permissions,
      String[] excludedPermissions,
      String[] excludedPackages,
      int appOp,
      Bundle options,
      boolean isOrdered,
      boolean isSticky) {
    if (isSticky) {
      requireStickyPermission();
      stick(intent);
    }
    Broadcast broadcast = new Broadcast(Parcels.copy(intent));
    broadcast.result = new Broadcast.Result(code, data, Parcels.copy(extras));
    broadcast.resultTo = resultTo;
    broadcast.isOrdered = isOrdered;
    if (permissions == null || Arrays.stream(permissions).allMatch(this::isAsked)) {
      enqueue(broadcast, type, true);
    } else {
      queue.add(broadcast);
    }
    return ActivityManager.BROADCAST_SUCCESS;
  }

  @Call
  void unbroadcastIntent(IApplicationThread thread, Intent intent) {
    requireStickyPermission();
    stickies.removeIf(intent::filterEquals);
  }

  @Call
  Intent registerReceiverWithFeature(
      IApplicationThread thread,
      String callingPackage,
      String feature,
      String id,
      IIntentReceiver receiver,
      IntentFilter filter,
      String permission,
      int user,
      int flags) {
    List<Intent> stuck =
        stickies.stream().filter(intent -> matches(filter, intent, intent.getType())).toList();
    if (receiver != null) {
      ExportRule.enforce(app, filter, flags);
      boolean isExported = (flags & Context.RECEIVER_NOT_EXPORTED) == 0;
      registrations.add(
          new Registration(receiver, new IntentFilter(filter), permission, isExported));
      for (Intent intent : stuck) {
        Broadcast replay = new Broadcast(intent);
        replay.isReplay = true;
        replay.targets.add(new Broadcast.Target(receiver, null, 0));
        queue.add(replay);
      }
    }
    return stuck.isEmpty() ? null : Parcels.copy(stuck.get(0));
  }

  @Call
  void unregisterReceiver(IIntentReceiver receiver) {
    registrations.removeIf(registration -> registration.receiver() == receiver);
  }

  @Call
  void finishReceiver(IBinder token, int code, String data, Bundle extras, boolean aborts) {
    queue.finish(new Broadcast.Result(code, data, Parcels.copy(extras)), aborts);
  }

  private void stick(Intent intent) {
    stickies.removeIf(intent::filterEquals);
    stickies.add(Parcels.copy(intent));
  }

  private void enqueue(Broadcast broadcast, String type, boolean isFromApp) {
    Intent intent = broadcast.intent;
    List<Broadcast.Target> targets = new ArrayList<>();
    for (Registration registration : registrations) {
      if (reaches(registration, intent, type, isFromApp)
          && (registration.isExported() || !broadcast.needsExport)
          && targets.stream().noneMatch(target -> target.registered() == registration.receiver())) {
        int priority = registration.filter().getPriority();
        targets.add(new Broadcast.Target(registration.receiver(), null, priority));
      }
    }
    if (reachesManifest(broadcast, isFromApp)) {
      for (ResolveInfo found : components.receivers(intent, type, 0)) {
        if (found.activityInfo.exported || !broadcast.needsExport) {
          targets.add(new Broadcast.Target(null, found.activityInfo, found.priority));
        }
      }
    }
    targets.sort(Comparator.comparingInt(Broadcast.Target::priority).reversed());
    broadcast.targets.addAll(targets);
    queue.add(broadcast);
  }

  private boolean reaches(
      Registration registration, Intent intent, String type, boolean isFromApp) {
    boolean needsExport =
        isFromApp
            && intent.getPackage() == null
            && app.targetSdk() >= Build.VERSION_CODES.UPSIDE_DOWN_CAKE;
    return intent.getComponent() == null
        && (intent.getPackage() == null || intent.getPackage().equals(app.packageName()))
        && (registration.isExported() || !needsExport)
        && (!isFromApp || isAsked(registration.permission()))
        && matches(registration.filter(), intent, type);
  }

  private boolean reachesManifest(Broadcast broadcast, boolean isFromApp) {
    return !broadcast.has(Intent.FLAG_RECEIVER_REGISTERED_ONLY)
        && (isFromApp || processes.running() != null || !wasStopped)
        && (broadcast.intent.getComponent() != null
            || broadcast.intent.getPackage() != null
            || broadcast.has(Intent.FLAG_RECEIVER_INCLUDE_BACKGROUND)
            || app.targetSdk() < Build.VERSION_CODES.O);
  }

  private static boolean matches(IntentFilter filter, Intent intent, String type) {
    return (intent.getAction() != null || type != null || intent.getScheme() != null)
        && filter.match(
                intent.getAction(),
                type,
                intent.getScheme(),
                intent.getData(),
                intent.getCategories(),
                "ActivityManager")
            >= 0;
  }

  private boolean isAsked(String permission) {
    return permission == null || app.requestedPermissions().contains(permission);
  }

  private void requireStickyPermission() {
    if (!isAsked(Manifest.permission.BROADCAST_STICKY)) {
      throw Blame.onApp(
          new SecurityException(
              "Permission Denial: broadcastIntent() requesting a sticky broadcast requires "
                  + Manifest.permission.BROADCAST_STICKY));
    }
  }
}
