package kea.jvm.system.activity;

import android.app.ResultInfo;
import android.app.servertransaction.ActivityConfigurationChangeItem;
import android.app.servertransaction.ActivityLifecycleItem;
import android.app.servertransaction.ActivityRelaunchItem;
import android.app.servertransaction.ActivityResultItem;
import android.app.servertransaction.ClientTransaction;
import android.app.servertransaction.ClientTransactionItem;
import android.app.servertransaction.ConfigurationChangeItem;
import android.app.servertransaction.DestroyActivityItem;
import android.app.servertransaction.LaunchActivityItem;
import android.app.servertransaction.NewIntentItem;
import android.app.servertransaction.PauseActivityItem;
import android.app.servertransaction.ResumeActivityItem;
import android.app.servertransaction.StartActivityItem;
import android.app.servertransaction.StopActivityItem;
import android.app.servertransaction.TopResumedActivityChangeItem;
import android.content.pm.ActivityInfo;
import android.os.Binder;
import android.os.IBinder;
import android.util.MergedConfiguration;
import com.android.internal.content.ReferrerIntent;
import java.util.ArrayList;
import java.util.List;
import kea.jvm.binder.Parcels;
import kea.jvm.system.display.Screen;
import kea.jvm.system.process.Processes;

/** Sends the transactions by which the system server moves an app's activities. */
final class Transactions {
  private final Processes processes;
  private final Screen screen;

  Transactions(Processes processes, Screen screen) {
    this.processes = processes;
    this.screen = screen;
  }

  void launch(ActivityRecord record, boolean resumes) {
    record.configuration = screen.configuration();
    LaunchActivityItem launch =
        LaunchActivityItem.obtain(
            Parcels.copy(record.intent),
            0,
            new ActivityInfo(record.info),
            screen.configuration(),
            screen.override(),
            0,
            null,
            null,
            0,
            Parcels.copy(record.savedState),
            null,
            resumes ? takeResults(record) : null,
            resumes ? takeNewIntents(record) : null,
            null,
            true,
            null,
            new Binder(),
            null,
            new Binder(),
            false,
            null);
    send(record.token, target(resumes), List.of(launch));
  }

  void relaunch(ActivityRecord record, int changes, boolean resumes) {
    record.configuration = screen.configuration();
    ActivityRelaunchItem relaunch =
        ActivityRelaunchItem.obtain(
            resumes ? takeResults(record) : null,
            resumes ? takeNewIntents(record) : null,
            changes,
            new MergedConfiguration(screen.configuration(), screen.override()),
            false);
    send(record.token, target(resumes), List.of(relaunch));
  }

  void reconfigure(ActivityRecord record) {
    record.configuration = screen.configuration();
    send(record.token, null, List.of(ActivityConfigurationChangeItem.obtain(screen.override())));
  }

  void reconfigureProcess() {
    if (processes.running() != null) {
      send(null, null, List.of(ConfigurationChangeItem.obtain(screen.configuration(), 0)));
    }
  }

  void resume(ActivityRecord record) {
    send(record.token, target(true), waiting(record, true));
  }

  /** Hands an activity that is resumed or paused the results and intents that wait for it. */
  void deliver(ActivityRecord record) {
    send(record.token, null, waiting(record, record.isResumed()));
  }

  void show(ActivityRecord record) {
    send(record.token, StartActivityItem.obtain(null), List.of());
  }

  void pause(ActivityRecord record, boolean isUserLeaving) {
    send(
        record.token,
        PauseActivityItem.obtain(record.isFinishing, isUserLeaving, 0, false, false),
        List.of());
  }

  void stop(ActivityRecord record) {
    send(record.token, StopActivityItem.obtain(0), List.of());
  }

  void destroy(ActivityRecord record) {
    send(record.token, DestroyActivityItem.obtain(true, 0), List.of());
  }

  void setTopResumed(ActivityRecord record, boolean isTop) {
    send(record.token, null, List.of(TopResumedActivityChangeItem.obtain(isTop)));
  }

  private static ActivityLifecycleItem target(boolean resumes) {
    return resumes ? ResumeActivityItem.obtain(true, false) : PauseActivityItem.obtain();
  }

  private static List<ClientTransactionItem> waiting(ActivityRecord record, boolean resumes) {
    List<ClientTransactionItem> items = new ArrayList<>();
    if (!record.results.isEmpty()) {
      items.add(ActivityResultItem.obtain(takeResults(record)));
    }
    if (!record.newIntents.isEmpty()) {
      items.add(NewIntentItem.obtain(takeNewIntents(record), resumes));
    }
    return items;
  }

  private static List<ResultInfo> takeResults(ActivityRecord record) {
    List<ResultInfo> results = new ArrayList<>(record.results);
    record.results.clear();
    return results.isEmpty() ? null : results;
  }

  private static List<ReferrerIntent> takeNewIntents(ActivityRecord record) {
    List<ReferrerIntent> intents = new ArrayList<>();
    record.newIntents.forEach(intent -> intents.add(new ReferrerIntent(intent, null)));
    record.newIntents.clear();
    return intents.isEmpty() ? null : intents;
  }

  private void send(
      IBinder token, ActivityLifecycleItem target, List<? extends ClientTransactionItem> items) {
    processes.start(
        app -> {
          ClientTransaction transaction = ClientTransaction.obtain(app, token);
          items.forEach(transaction::addCallback);
          transaction.setLifecycleStateRequest(target);
          app.scheduleTransaction(transaction);
        });
  }
}
