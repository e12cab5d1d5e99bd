package kea.jvm.system.broadcast;

import android.app.Activity;
import android.content.IIntentReceiver;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.os.Bundle;
import java.util.ArrayDeque;
import java.util.Deque;

/** One broadcast on its way, with the receivers that have yet to get it. */
final class Broadcast {
  /** What the receivers of an ordered broadcast hand on. */
  record Result(int code, String data, Bundle extras) {
    static final Result NONE = new Result(Activity.RESULT_OK, null, null);
  }

  /** Either a registered receiver, or one of the manifest. */
  record Target(IIntentReceiver registered, ActivityInfo declared, int priority) {}

  final Intent intent;
  final Deque<Target> targets = new ArrayDeque<>();
  Result result = Result.NONE;
  IIntentReceiver resultTo;
  boolean isOrdered;
  boolean isReplay;
  boolean needsExport;

  Broadcast(Intent intent) {
    this.intent = intent;
  }

  boolean has(int intentFlag) {
    return (intent.getFlags() & intentFlag) != 0;
  }
}
