package kea.jvm.system.notification;

import android.Manifest;
import android.app.Notification;
import android.app.NotificationChannel;
import android.app.NotificationManager;
import android.content.pm.ParceledListSlice;
import android.os.Build;
import android.os.UserHandle;
import android.service.notification.StatusBarNotification;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.process.AndroidProcess;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.process.Later;
import kea.jvm.system.process.Processes;

/** The calls of {@code INotificationManager} that post and cancel. Do Not Disturb is off. */
@Ignores({
  "isNotificationPolicyAccessGranted",
  "isNotificationListenerAccessGranted",
  "isPackagePaused",
  "areBubblesAllowed",
  "getBubblePreferenceForPackage",
  "getZenMode",
  "shouldHideSilentStatusIcons"
})
public final class Notifications {
  private static final int MOST = 50;

  private final InstalledApp app;
  private final Channels channels;
  private final BooleanSupplier isPermitted;

  /** Newest first. */
  private final List<Posted> posted = new ArrayList<>();

  public Notifications(
      InstalledApp app, Channels channels, Processes processes, BooleanSupplier isPermitted) {
    this.app = app;
    this.channels = channels;
    this.isPermitted = isPermitted;
    processes.onEnd(
        end -> {
          posted.removeIf(one -> end == AndroidProcess.End.FORCE_STOPPED);
          posted.forEach(one -> one.full = one.light);
        });
  }

  /** Posts a foreground service's notification. The system looks for its channel a moment later. */
  public void postForService(int id, Notification notification, Runnable onMissingChannel) {
    Posted one = new Posted(null, id, notification);
    one.isOfService = true;
    add(one);
    Later.after(
        1,
        () -> {
          if (posted.contains(one)
              && channels.of(one.light) == null
              && app.targetSdk() >= Build.VERSION_CODES.O_MR1) {
            onMissingChannel.run();
          }
        });
  }

  public void releaseFromService(int id) {
    posted.stream().filter(one -> one.is(null, id)).forEach(one -> one.isOfService = false);
  }

  public void removeForService(int id) {
    posted.removeIf(one -> one.is(null, id));
  }

  /** Those that the user can see, newest first. */
  List<Posted> shown() {
    return posted.stream().filter(this::isShown).toList();
  }

  void remove(Posted one) {
    posted.remove(one);
  }

  private boolean isShown(Posted one) {
    NotificationChannel channel = channels.of(one.light);
    return channel != null
        && channel.getImportance() != NotificationManager.IMPORTANCE_NONE
        && areNotificationsEnabled();
  }

  private void add(Posted one) {
    posted.removeIf(old -> old.is(one.tag, one.id));
    posted.add(0, one);
    if (one.light.getTimeoutAfter() > 0) {
      Later.after(
          one.light.getTimeoutAfter(),
          () -> posted.removeIf(old -> old == one && !old.isOfService));
    }
  }

  @Call
  void enqueueNotificationWithTag(
      String packageName, String caller, String tag, int id, Notification notification) {
    Posted one = new Posted(tag, id, notification);
    Posted old = posted.stream().filter(other -> other.is(tag, id)).findFirst().orElse(null);
    one.isOfService = old != null && old.isOfService;
    // NotificationManager itself refuses a missing icon, unless the app is older than Android 6.
    if (notification.getSmallIcon() != null
        && isShown(one)
        && (old != null || posted.size() < MOST)) {
      add(one);
    }
  }

  @Call
  void cancelNotificationWithTag(String packageName, String caller, String tag, int id) {
    List<String> endedGroups =
        posted.stream()
            .filter(one -> one.is(tag, id) && !one.isOfService && one.light.isGroupSummary())
            .map(one -> one.light.getGroup())
            .toList();
    posted.removeIf(
        one ->
            !one.isOfService
                && (one.is(tag, id)
                    || one.light.isGroupChild() && endedGroups.contains(one.light.getGroup())));
  }

  @Call
  void cancelAllNotifications() {
    posted.removeIf(one -> !one.isOfService);
  }

  @Call
  ParceledListSlice<StatusBarNotification> getAppActiveNotifications() {
    List<StatusBarNotification> active = new ArrayList<>();
    String name = app.packageName();
    for (Posted one : shown()) {
      Notification copy = one.full.clone();
      copy.flags |= one.isOfService ? Notification.FLAG_FOREGROUND_SERVICE : 0;
      active.add(
          new StatusBarNotification(
              name,
              name,
              one.id,
              one.tag,
              InstalledApp.UID,
              0,
              copy,
              UserHandle.SYSTEM,
              null,
              one.postedAt));
    }
    return new ParceledListSlice<>(active);
  }

  @Call
  boolean areNotificationsEnabled() {
    return isPermitted.getAsBoolean();
  }

  @Call
  int getPackageImportance() {
    return areNotificationsEnabled()
        ? NotificationManager.IMPORTANCE_DEFAULT
        : NotificationManager.IMPORTANCE_NONE;
  }

  @Call
  boolean canUseFullScreenIntent() {
    return app.requestedPermissions().contains(Manifest.permission.USE_FULL_SCREEN_INTENT);
  }
}
