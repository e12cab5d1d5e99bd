package kea.jvm.system.schedule;

import android.Manifest;
import android.app.AlarmManager;
import android.app.IAlarmCompleteListener;
import android.app.IAlarmListener;
import android.app.PendingIntent;
import android.content.Intent;
import android.os.Build;
import android.os.WorkSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.process.AndroidProcess;
import kea.jvm.process.Blame;
import kea.jvm.runtime.Clock;
import kea.jvm.system.activity.Tasks;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.pending.PendingIntents;
import kea.jvm.system.process.Later;
import kea.jvm.system.process.Processes;

/** {@code IAlarmManager}. The device never dozes, and each alarm rings as its window opens. */
public final class Alarms {
  private static final long LEAST_DELAY = 5000;
  private static final long LEAST_INTERVAL = 60_000;
  private static final int MOST = 500;

  /** It has either a pending intent or a listener. */
  private static final class Entry {
    PendingIntent operation;
    IAlarmListener listener;
    AlarmManager.AlarmClockInfo clock;
    long interval;
    Clock.Alarm timer;
  }

  @Ignores("alarmComplete")
  private static final class Completion {}

  private final InstalledApp app;
  private final Processes processes;
  private final PendingIntents pendingIntents;
  private final Tasks tasks;
  private final List<Entry> entries = new ArrayList<>();

  public Alarms(InstalledApp app, Processes processes, PendingIntents pendingIntents, Tasks tasks) {
    this.app = app;
    this.processes = processes;
    this.pendingIntents = pendingIntents;
    this.tasks = tasks;
    processes.onEnd(
        end -> drop(entry -> entry.listener != null || end == AndroidProcess.End.FORCE_STOPPED));
    pendingIntents.onCancel(
        () ->
            drop(entry -> entry.operation != null && PendingIntents.isCancelled(entry.operation)));
  }

  @Call
  void set(
      String packageName,
      int type,
      long time,
      long window,
      long interval,
      int flags,
      PendingIntent operation,
      IAlarmListener listener,
      String tag,
      WorkSource source,
      AlarmManager.AlarmClockInfo clock) {
    if (window == AlarmManager.WINDOW_EXACT && listener == null && !canScheduleExactAlarms()) {
      throw Blame.onApp(
          new SecurityException(
              "Caller %s needs to hold %s or %s to set exact alarms."
                  .formatted(
                      packageName,
                      Manifest.permission.SCHEDULE_EXACT_ALARM,
                      Manifest.permission.USE_EXACT_ALARM)));
    }
    if (type < AlarmManager.RTC_WAKEUP || type > AlarmManager.ELAPSED_REALTIME) {
      throw Blame.onApp(new IllegalArgumentException("Invalid alarm type " + type));
    }
    if (operation == null && listener == null) {
      return;
    }
    remove(operation, listener);
    if (entries.size() >= MOST) {
      throw Blame.onApp(
          new IllegalStateException("Maximum limit of concurrent alarms " + MOST + " reached"));
    }
    Entry entry = new Entry();
    entry.operation = operation;
    entry.listener = listener;
    entry.clock = clock;
    entry.interval = interval > 0 ? Math.max(interval, LEAST_INTERVAL) : 0;
    boolean isWallTime = type == AlarmManager.RTC || type == AlarmManager.RTC_WAKEUP;
    long delay = time - (isWallTime ? Clock.currentTimeMillis() : Clock.uptimeMillis());
    entry.timer = Later.after(Math.max(delay, LEAST_DELAY), () -> ring(entry));
    entries.add(entry);
  }

  @Call
  void remove(PendingIntent operation, IAlarmListener listener) {
    drop(entry -> Objects.equals(entry.operation, operation) && entry.listener == listener);
  }

  @Call
  void removeAll() {
    drop(entry -> true);
  }

  @Call
  AlarmManager.AlarmClockInfo getNextAlarmClock() {
    return entries.stream()
        .map(entry -> entry.clock)
        .filter(Objects::nonNull)
        .min(Comparator.comparingLong(AlarmManager.AlarmClockInfo::getTriggerTime))
        .orElse(null);
  }

  /** Android 14 denies {@code SCHEDULE_EXACT_ALARM} to new installs that target 33 or later. */
  @Call
  boolean canScheduleExactAlarms() {
    return app.targetSdk() < Build.VERSION_CODES.S
        || app.requestedPermissions()
            .contains(
                app.targetSdk() < Build.VERSION_CODES.TIRAMISU
                    ? Manifest.permission.SCHEDULE_EXACT_ALARM
                    : Manifest.permission.USE_EXACT_ALARM);
  }

  private void ring(Entry entry) {
    if (entry.interval > 0) {
      entry.timer = Later.after(entry.interval, () -> ring(entry));
    } else {
      entries.remove(entry);
    }
    if (entry.listener != null) {
      IAlarmCompleteListener done =
          Binders.objectOf(IAlarmCompleteListener.class, new Completion());
      processes.send(thread -> entry.listener.doAlarm(done));
    } else if (tasks.showsApp() || !PendingIntents.startsActivity(entry.operation)) {
      // Since Android 10, an alarm cannot bring an app out of the background.
      pendingIntents.send(
          entry.operation,
          new Intent().addFlags(Intent.FLAG_FROM_BACKGROUND).putExtra(Intent.EXTRA_ALARM_COUNT, 1));
    }
  }

  private void drop(Predicate<Entry> test) {
    entries.stream().filter(test).forEach(entry -> entry.timer.cancel());
    entries.removeIf(test);
  }
}
