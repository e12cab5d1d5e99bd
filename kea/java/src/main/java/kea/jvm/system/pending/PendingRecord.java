package kea.jvm.system.pending;

import android.content.IIntentReceiver;
import android.content.IIntentSender;
import android.content.Intent;
import android.os.Binder;
import android.os.Bundle;
import android.os.IBinder;
import com.android.internal.os.IResultReceiver;
import java.util.ArrayList;
import java.util.List;
import kea.jvm.runtime.Unsupported;

/** What a {@code PendingIntent} stands for. */
final class PendingRecord extends Binder implements IIntentSender {
  /** Two requests with equal keys get the same record. */
  record Key(
      int kind,
      IBinder activity,
      String who,
      int requestCode,
      Intent.FilterComparison intent,
      String type,
      int flags) {}

  final Key key;
  final List<IResultReceiver> cancelListeners = new ArrayList<>();

  /** Only the last can be filled in. Those before it make a back stack. */
  List<Intent> intents;

  List<String> types;
  boolean isCancelled;

  PendingRecord(Key key) {
    this.key = key;
    attachInterface(this, IIntentSender.class.getName());
  }

  @Override
  public IBinder asBinder() {
    return this;
  }

  boolean has(int flag) {
    return (key.flags() & flag) != 0;
  }

  Intent last() {
    return intents.get(intents.size() - 1);
  }

  /** The framework sends through the activity manager, never by this call. */
  @Override
  public void send(
      int code,
      Intent intent,
      String type,
      IBinder token,
      IIntentReceiver finished,
      String permission,
      Bundle options) {
    Unsupported.need("IIntentSender.send");
  }
}
