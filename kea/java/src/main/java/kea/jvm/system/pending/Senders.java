package kea.jvm.system.pending;

import android.app.ActivityManager;
import android.app.PendingIntent;
import android.content.IIntentReceiver;
import android.content.Intent;
import android.os.IBinder;
import kea.jvm.binder.Parcels;
import kea.jvm.system.activity.ActivityStarter;
import kea.jvm.system.broadcast.Broadcasts;
import kea.jvm.system.process.Processes;
import kea.jvm.system.service.Services;

/** Fills a pending intent in, and hands it to the kind of component that it is for. */
public final class Senders {
  /** What {@code startIntentSender} adds to a request. */
  record Launch(IBinder from, String who, int requestCode, int flagsMask, int flags) {}

  record Request(int code, Intent fillIn, String type, IIntentReceiver finished, Launch launch) {
    Request(int code, Intent fillIn, String type, IIntentReceiver finished) {
      this(code, fillIn, type, finished, new Launch(null, null, -1, 0, 0));
    }
  }

  private final ActivityStarter starter;
  private final Broadcasts broadcasts;
  private final Services services;
  private final Processes processes;

  public Senders(
      ActivityStarter starter, Broadcasts broadcasts, Services services, Processes processes) {
    this.starter = starter;
    this.broadcasts = broadcasts;
    this.services = services;
    this.processes = processes;
  }

  /** Returns one of {@code ActivityManager.START_*}. */
  int send(PendingRecord record, Request request) {
    PendingRecord.Key key = record.key;
    Intent intent = Parcels.copy(record.last());
    String type = key.type();
    if (!record.has(PendingIntent.FLAG_IMMUTABLE)) {
      if (request.fillIn() != null
          && (intent.fillIn(Parcels.copy(request.fillIn()), key.flags()) & Intent.FILL_IN_DATA)
              != 0) {
        type = request.type();
      }
      int mask = request.launch().flagsMask() & ~Intent.IMMUTABLE_FLAGS;
      intent.setFlags(intent.getFlags() & ~mask | request.launch().flags() & mask);
    }
    int result = ActivityManager.START_SUCCESS;
    if (key.kind() == ActivityManager.INTENT_SENDER_BROADCAST) {
      broadcasts.sendForApp(intent, type, request.code(), request.finished());
      return result;
    }
    if (key.kind() == ActivityManager.INTENT_SENDER_ACTIVITY) {
      result = startActivities(record, intent, type, request.launch());
    } else if (key.kind() == ActivityManager.INTENT_SENDER_ACTIVITY_RESULT) {
      starter.giveResult(
          key.activity(), key.who(), key.requestCode(), request.code(), Parcels.copy(intent));
    } else {
      services.start(intent, type, key.kind() == ActivityManager.INTENT_SENDER_FOREGROUND_SERVICE);
    }
    if (request.finished() != null) {
      processes.send(
          app -> request.finished().performReceive(intent, 0, null, null, false, false, 0));
    }
    return result;
  }

  private int startActivities(PendingRecord record, Intent last, String type, Launch launch) {
    int count = record.intents.size();
    if (count == 1) {
      return starter.start(last, type, launch.from(), launch.who(), launch.requestCode());
    }
    Intent[] intents = record.intents.toArray(Intent[]::new);
    String[] types = record.types.toArray(String[]::new);
    intents[count - 1] = last;
    types[count - 1] = type;
    return starter.startAll(intents, types, launch.from());
  }
}
