package kea.jvm.system.notification;

import android.app.Notification;
import android.app.NotificationChannel;
import android.app.NotificationChannelGroup;
import android.app.NotificationManager;
import android.content.pm.ParceledListSlice;
import android.os.Build;
import android.text.TextUtils;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kea.jvm.binder.Call;
import kea.jvm.binder.Parcels;
import kea.jvm.process.Blame;
import kea.jvm.system.packages.InstalledApp;

/** The calls of {@code INotificationManager} about channels and their groups. */
public final class Channels {
  private final InstalledApp app;
  private final Map<String, NotificationChannel> channels = new LinkedHashMap<>();
  private final Map<String, NotificationChannelGroup> groups = new LinkedHashMap<>();

  public Channels(InstalledApp app) {
    this.app = app;
    if (app.targetSdk() < Build.VERSION_CODES.O) {
      String id = NotificationChannel.DEFAULT_CHANNEL_ID;
      channels.put(
          id,
          new NotificationChannel(id, "Miscellaneous", NotificationManager.IMPORTANCE_UNSPECIFIED));
    }
  }

  public void inherit(Channels saved) {
    saved.channels.forEach(
        (id, channel) -> channels.put(id, Parcels.copy(channel, NotificationChannel.CREATOR)));
    groups.putAll(saved.groups);
  }

  /** The channel that a notification names, or null if there is none. */
  NotificationChannel of(Notification notification) {
    String id = notification.getChannelId();
    return channels.get(id == null ? NotificationChannel.DEFAULT_CHANNEL_ID : id);
  }

  @Call
  void createNotificationChannels(
      String packageName, ParceledListSlice<NotificationChannel> given) {
    for (NotificationChannel channel : given.getList()) {
      create(Parcels.copy(channel, NotificationChannel.CREATOR));
    }
  }

  private void create(NotificationChannel channel) {
    refuseIf(channel.getId() == null || TextUtils.isEmpty(channel.getName()), null);
    refuseIf(
        channel.getGroup() != null && !groups.containsKey(channel.getGroup()),
        "NotificationChannelGroup doesn't exist");
    refuseIf(NotificationChannel.DEFAULT_CHANNEL_ID.equals(channel.getId()), "Reserved id");
    NotificationChannel old = channels.get(channel.getId());
    if (old == null) {
      refuseIf(
          channel.getImportance() < NotificationManager.IMPORTANCE_NONE
              || channel.getImportance() > NotificationManager.IMPORTANCE_MAX,
          "Invalid importance level");
      channels.put(channel.getId(), channel);
      return;
    }
    old.setName(channel.getName());
    old.setDescription(channel.getDescription());
    old.setImportance(Math.min(old.getImportance(), channel.getImportance()));
    if (old.getGroup() == null) {
      old.setGroup(channel.getGroup());
    }
  }

  @Call
  NotificationChannel getNotificationChannel(
      String caller, int user, String packageName, String id) {
    return Parcels.copy(channels.get(id), NotificationChannel.CREATOR);
  }

  @Call
  NotificationChannel getConversationNotificationChannel(
      String caller, int user, String packageName, String id) {
    return getNotificationChannel(caller, user, packageName, id);
  }

  @Call
  ParceledListSlice<NotificationChannel> getNotificationChannels() {
    List<NotificationChannel> all = new ArrayList<>();
    channels
        .values()
        .forEach(channel -> all.add(Parcels.copy(channel, NotificationChannel.CREATOR)));
    return new ParceledListSlice<>(all);
  }

  @Call
  void deleteNotificationChannel(String packageName, String id) {
    refuseIf(NotificationChannel.DEFAULT_CHANNEL_ID.equals(id), "Cannot delete default channel");
    channels.remove(id);
  }

  @Call
  void createNotificationChannelGroups(
      String packageName, ParceledListSlice<NotificationChannelGroup> given) {
    for (NotificationChannelGroup group : given.getList()) {
      groups.put(group.getId(), Parcels.copy(group, NotificationChannelGroup.CREATOR));
    }
  }

  @Call
  NotificationChannelGroup getNotificationChannelGroup(String packageName, String id) {
    NotificationChannelGroup group = Parcels.copy(groups.get(id), NotificationChannelGroup.CREATOR);
    if (group != null) {
      getNotificationChannels().getList().stream()
          .filter(channel -> id.equals(channel.getGroup()))
          .forEach(group::addChannel);
    }
    return group;
  }

  @Call
  ParceledListSlice<NotificationChannelGroup> getNotificationChannelGroups() {
    List<NotificationChannelGroup> all = new ArrayList<>();
    groups.keySet().forEach(id -> all.add(getNotificationChannelGroup(app.packageName(), id)));
    return new ParceledListSlice<>(all);
  }

  @Call
  void deleteNotificationChannelGroup(String packageName, String id) {
    if (groups.remove(id) != null) {
      channels.values().removeIf(channel -> id.equals(channel.getGroup()));
    }
  }

  private static void refuseIf(boolean isWrong, String message) {
    if (isWrong) {
      throw Blame.onApp(new IllegalArgumentException(message));
    }
  }
}
