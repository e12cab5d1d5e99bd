package kea.jvm.system.notification;

import android.app.Notification;
import android.app.RemoteInput;
import android.content.Intent;
import android.os.Bundle;
import java.util.List;
import java.util.Objects;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.page.Page;
import kea.jvm.system.pending.PendingIntents;
import kea.jvm.system.window.Windows;

/** The notification shade. Its methods run under the system's lock. */
public final class Shade {
  private static final String PACKAGE = "com.android.systemui";

  /** The shade has no keyboard, so this is what a reply says. */
  private static final String REPLY = "OK";

  private final InstalledApp app;
  private final Notifications notifications;
  private final Windows windows;
  private final PendingIntents pendingIntents;

  public Shade(
      InstalledApp app,
      Notifications notifications,
      Windows windows,
      PendingIntents pendingIntents) {
    this.app = app;
    this.notifications = notifications;
    this.windows = windows;
    this.pendingIntents = pendingIntents;
  }

  public void open() {
    windows.setShade(this::page);
  }

  private Page page() {
    Page page = new Page(PACKAGE);
    List<Posted> shown = notifications.shown();
    if (shown.isEmpty()) {
      return page.text("no_notifications", "No notifications");
    }
    shown.forEach(one -> addRows(page, one));
    if (shown.stream().anyMatch(Shade::isClearable)) {
      page.button("dismiss_text", "Clear all", this::clearAll);
    }
    return page;
  }

  private void addRows(Page page, Posted one) {
    Runnable open = () -> tap(one);
    page.button("android:id/app_name_text", app.label(), open);
    String title = one.text(Notification.EXTRA_TITLE);
    if (!title.isEmpty()) {
      page.button("android:id/title", title, open);
    }
    String text = one.text(Notification.EXTRA_TEXT);
    if (!text.isEmpty()) {
      page.button("android:id/text", text, open);
    }
    if (one.light.actions != null) {
      for (Notification.Action action : one.light.actions) {
        page.button("android:id/action0", Objects.toString(action.title, ""), () -> act(action));
      }
    }
  }

  private void tap(Posted one) {
    if (one.light.contentIntent != null) {
      windows.setShade(null);
      if (one.has(Notification.FLAG_AUTO_CANCEL) && !one.isOfService) {
        notifications.remove(one);
      }
      pendingIntents.send(one.light.contentIntent, null);
    }
  }

  private void act(Notification.Action action) {
    if (action.actionIntent != null) {
      if (PendingIntents.startsActivity(action.actionIntent)) {
        windows.setShade(null);
      }
      pendingIntents.send(action.actionIntent, reply(action.getRemoteInputs()));
    }
  }

  private static Intent reply(RemoteInput[] inputs) {
    if (inputs == null) {
      return null;
    }
    Bundle results = new Bundle();
    for (RemoteInput input : inputs) {
      CharSequence[] choices = input.getChoices();
      results.putCharSequence(
          input.getResultKey(), choices == null || choices.length == 0 ? REPLY : choices[0]);
    }
    Intent reply = new Intent();
    RemoteInput.addResultsToIntent(inputs, reply, results);
    return reply;
  }

  private void clearAll() {
    windows.setShade(null);
    for (Posted one : notifications.shown()) {
      if (isClearable(one)) {
        notifications.remove(one);
        if (one.light.deleteIntent != null) {
          pendingIntents.send(one.light.deleteIntent, null);
        }
      }
    }
  }

  private static boolean isClearable(Posted one) {
    return !one.isOfService
        && !one.has(Notification.FLAG_ONGOING_EVENT | Notification.FLAG_NO_CLEAR);
  }
}
