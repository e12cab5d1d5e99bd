package kea.jvm.system.content;

import android.app.IApplicationThread;
import android.os.Handler;
import android.os.HandlerThread;
import android.os.RemoteException;
import android.util.Log;
import kea.jvm.process.AndroidProcess;
import kea.jvm.system.process.Processes;

/** Calls the app off its main thread, where a phone's callback would arrive on a binder thread. */
final class BinderThread {
  private final Processes processes;
  private volatile Handler handler;

  BinderThread(Processes processes) {
    this.processes = processes;
    processes.onEnd(end -> handler = null);
  }

  void send(AndroidProcess.Order order) {
    processes.send(app -> handler().post(() -> give(order, app)));
  }

  /** Runs on the main thread, so that the new thread belongs to the app's process. */
  private Handler handler() {
    if (handler == null) {
      HandlerThread thread = new HandlerThread("binder:1");
      thread.start();
      handler = new Handler(thread.getLooper());
    }
    return handler;
  }

  private static void give(AndroidProcess.Order order, IApplicationThread app) {
    try {
      order.give(app);
    } catch (RemoteException | RuntimeException e) {
      // Binder logs what a one-way call throws, and the process lives on.
      Log.w("Binder", "Caught a RuntimeException from the binder stub implementation.", e);
    }
  }
}
