package kea.jvm.system.broadcast;

import android.app.ActivityManager;
import android.content.IIntentReceiver;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.os.Bundle;
import java.util.ArrayDeque;
import java.util.Deque;
import kea.jvm.binder.Parcels;
import kea.jvm.runtime.Clock;
import kea.jvm.system.process.Later;
import kea.jvm.system.process.Processes;

/** Delivers broadcasts in order. Ordered ones and manifest receivers hold up what follows. */
final class BroadcastQueue {
  private static final long FOREGROUND_TIMEOUT = 10_000;
  private static final long BACKGROUND_TIMEOUT = 60_000;
  private static final int STATE = ActivityManager.PROCESS_STATE_TOP;
  private static final int UNKNOWN_SENDER = -1;

  private final Processes processes;
  private final Deque<Broadcast> waiting = new ArrayDeque<>();

  /** Set while a receiver has yet to finish. */
  private Clock.Alarm timeout;

  BroadcastQueue(Processes processes) {
    this.processes = processes;
    processes.onEnd(
        end -> {
          waiting.clear();
          Later.cancel(timeout);
          timeout = null;
        });
  }

  void add(Broadcast broadcast) {
    waiting.add(broadcast);
    advance();
  }

  void finish(Broadcast.Result result, boolean aborts) {
    if (timeout == null) {
      return;
    }
    Broadcast broadcast = waiting.element();
    if (broadcast.isOrdered) {
      broadcast.result = result;
      if (aborts && !broadcast.has(Intent.FLAG_RECEIVER_NO_ABORT)) {
        broadcast.targets.clear();
      }
    }
    stopWaiting();
  }

  private void stopWaiting() {
    Later.cancel(timeout);
    timeout = null;
    advance();
  }

  private void advance() {
    while (timeout == null && !waiting.isEmpty()) {
      Broadcast broadcast = waiting.element();
      if (!broadcast.targets.isEmpty()) {
        deliver(broadcast, broadcast.targets.remove());
      } else if (waiting.remove().resultTo != null) {
        tell(broadcast.resultTo, broadcast, false);
      }
    }
  }

  private void deliver(Broadcast broadcast, Broadcast.Target target) {
    if (target.declared() == null) {
      tell(target.registered(), broadcast, broadcast.isOrdered);
    } else {
      start(target.declared(), broadcast);
    }
    if (broadcast.isOrdered || target.declared() != null) {
      boolean isUrgent = broadcast.has(Intent.FLAG_RECEIVER_FOREGROUND);
      timeout = Later.after(isUrgent ? FOREGROUND_TIMEOUT : BACKGROUND_TIMEOUT, this::stopWaiting);
    }
  }

  private void tell(IIntentReceiver receiver, Broadcast broadcast, boolean isOrdered) {
    Broadcast.Result result = broadcast.result;
    Intent intent = Parcels.copy(broadcast.intent);
    Bundle extras = Parcels.copy(result.extras());
    processes.send(
        app ->
            app.scheduleRegisteredReceiver(
                receiver,
                intent,
                result.code(),
                result.data(),
                extras,
                isOrdered,
                broadcast.isReplay,
                !isOrdered,
                0,
                STATE,
                UNKNOWN_SENDER,
                null));
  }

  private void start(ActivityInfo receiver, Broadcast broadcast) {
    Broadcast.Result result = broadcast.result;
    Intent intent = Parcels.copy(broadcast.intent).setComponent(receiver.getComponentName());
    Bundle extras = Parcels.copy(result.extras());
    processes.start(
        app ->
            app.scheduleReceiver(
                intent,
                receiver,
                null,
                result.code(),
                result.data(),
                extras,
                broadcast.isOrdered,
                false,
                0,
                STATE,
                UNKNOWN_SENDER,
                null));
  }
}
