package kea.jvm.system.pending;

import android.app.Activity;
import android.app.ActivityManager;
import android.app.IApplicationThread;
import android.app.PendingIntent;
import android.content.IIntentReceiver;
import android.content.IIntentSender;
import android.content.Intent;
import android.os.IBinder;
import com.android.internal.os.IResultReceiver;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kea.jvm.binder.Call;
import kea.jvm.binder.Parcels;
import kea.jvm.process.AndroidProcess;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.process.Processes;

/** The calls of {@code IActivityManager} about pending intents. */
public final class PendingIntents {
  private static final int REQUEST_FLAGS =
      PendingIntent.FLAG_NO_CREATE
          | PendingIntent.FLAG_CANCEL_CURRENT
          | PendingIntent.FLAG_UPDATE_CURRENT;

  private final InstalledApp app;
  private final Processes processes;
  private final Senders senders;
  private final Map<PendingRecord.Key, PendingRecord> records = new HashMap<>();
  private final List<Runnable> cancelWatchers = new ArrayList<>();

  public PendingIntents(InstalledApp app, Processes processes, Senders senders) {
    this.app = app;
    this.processes = processes;
    this.senders = senders;
    processes.onEnd(this::mourn);
  }

  public static boolean isCancelled(PendingIntent intent) {
    return ((PendingRecord) intent.getTarget()).isCancelled;
  }

  public static boolean startsActivity(PendingIntent intent) {
    return ((PendingRecord) intent.getTarget()).key.kind()
        == ActivityManager.INTENT_SENDER_ACTIVITY;
  }

  /** Adds what to do after any pending intent is cancelled. */
  public void onCancel(Runnable watcher) {
    cancelWatchers.add(watcher);
  }

  /** Sends for the system, which holds its lock. {@code fillIn} may be null. */
  public void send(PendingIntent intent, Intent fillIn) {
    send(intent.getTarget(), new Senders.Request(0, fillIn, null, null));
  }

  /** The calls of {@code IActivityTaskManager} that are about pending intents. */
  public Object taskCalls() {
    return new TaskCalls();
  }

  @Call
  IIntentSender getIntentSenderWithFeature(
      int kind,
      String packageName,
      String feature,
      IBinder activity,
      String who,
      int requestCode,
      Intent[] given,
      String[] givenTypes,
      int flags) {
    List<Intent> intents =
        given == null
            ? List.of(new Intent())
            : Arrays.stream(given)
                .map(one -> one == null ? new Intent() : Parcels.copy(one))
                .toList();
    List<String> types =
        Arrays.asList(givenTypes == null ? new String[intents.size()] : givenTypes.clone());
    int last = intents.size() - 1;
    PendingRecord.Key key =
        new PendingRecord.Key(
            kind,
            activity,
            who,
            requestCode,
            new Intent.FilterComparison(intents.get(last).cloneFilter()),
            types.get(last),
            flags & ~REQUEST_FLAGS);
    PendingRecord record = records.get(key);
    boolean mayCreate = (flags & PendingIntent.FLAG_NO_CREATE) == 0;
    if (record != null && (flags & PendingIntent.FLAG_CANCEL_CURRENT) != 0) {
      cancelIntentSender(record);
      record = mayCreate ? null : record;
    }
    boolean isNew = record == null && mayCreate;
    if (isNew) {
      record = new PendingRecord(key);
      records.put(key, record);
    }
    if (isNew || record != null && (flags & PendingIntent.FLAG_UPDATE_CURRENT) != 0) {
      record.intents = intents;
      record.types = types;
    }
    return record;
  }

  @Call
  void cancelIntentSender(IIntentSender sender) {
    if (sender instanceof PendingRecord record && !record.isCancelled) {
      retire(record);
      cancelWatchers.forEach(Runnable::run);
    }
  }

  @Call
  int sendIntentSender(
      IApplicationThread thread,
      IIntentSender sender,
      IBinder token,
      int code,
      Intent fillIn,
      String type,
      IIntentReceiver finished) {
    return send(sender, new Senders.Request(code, fillIn, type, finished));
  }

  @Call
  ActivityManager.PendingIntentInfo getInfoForIntentSender(IIntentSender sender) {
    PendingRecord record = (PendingRecord) sender;
    return new ActivityManager.PendingIntentInfo(
        app.packageName(),
        InstalledApp.UID,
        record.has(PendingIntent.FLAG_IMMUTABLE),
        record.key.kind());
  }

  @Call
  boolean registerIntentSenderCancelListenerEx(IIntentSender sender, IResultReceiver listener) {
    PendingRecord record = (PendingRecord) sender;
    return !record.isCancelled && record.cancelListeners.add(listener);
  }

  @Call
  void unregisterIntentSenderCancelListener(IIntentSender sender, IResultReceiver listener) {
    ((PendingRecord) sender).cancelListeners.remove(listener);
  }

  private int send(IIntentSender sender, Senders.Request request) {
    if (!(sender instanceof PendingRecord record) || record.isCancelled) {
      return ActivityManager.START_CANCELED;
    }
    if (record.has(PendingIntent.FLAG_ONE_SHOT)) {
      cancelIntentSender(record);
    }
    return senders.send(record, request);
  }

  private void retire(PendingRecord record) {
    record.isCancelled = true;
    records.remove(record.key, record);
    for (IResultReceiver listener : record.cancelListeners) {
      processes.send(thread -> listener.send(Activity.RESULT_CANCELED, null));
    }
    record.cancelListeners.clear();
  }

  /** A force-stop ends the alarms and notifications that kept the records alive. */
  private void mourn(AndroidProcess.End end) {
    records.values().forEach(record -> record.cancelListeners.clear());
    if (end == AndroidProcess.End.FORCE_STOPPED) {
      records.clear();
    }
  }

  private final class TaskCalls {
    @Call
    int startActivityIntentSender(
        IApplicationThread thread,
        IIntentSender sender,
        IBinder token,
        Intent fillIn,
        String type,
        IBinder from,
        String who,
        int requestCode,
        int flagsMask,
        int flags) {
      Senders.Launch launch = new Senders.Launch(from, who, requestCode, flagsMask, flags);
      return send(sender, new Senders.Request(0, fillIn, type, null, launch));
    }
  }
}
