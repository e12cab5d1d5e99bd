package kea.jvm.system;

import android.Manifest;
import android.content.ContentResolver;
import android.content.Context;
import android.os.Build;
import kea.jvm.binder.Binders;
import kea.jvm.system.activity.ActivityStarter;
import kea.jvm.system.activity.AppTasks;
import kea.jvm.system.broadcast.Broadcasts;
import kea.jvm.system.broadcast.SystemBroadcasts;
import kea.jvm.system.content.Observers;
import kea.jvm.system.content.SyncSettings;
import kea.jvm.system.content.UriGrants;
import kea.jvm.system.notification.Channels;
import kea.jvm.system.notification.Notifications;
import kea.jvm.system.notification.Shade;
import kea.jvm.system.notification.Toasts;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.pending.PendingIntents;
import kea.jvm.system.pending.Senders;
import kea.jvm.system.process.Processes;
import kea.jvm.system.schedule.Alarms;
import kea.jvm.system.schedule.Jobs;
import kea.jvm.system.schedule.Power;
import kea.jvm.system.service.ServiceCalls;
import kea.jvm.system.service.Services;
import kea.jvm.system.shell.ShellServices;

/** Wires together what serves the app's components other than its activities. */
public final class AppComponents {
  public final Broadcasts broadcasts;
  public final Services services;
  public final PendingIntents pendingIntents;
  public final Shade shade;
  final Channels channels;
  final UriGrants grants;

  AppComponents(SystemServer system, ActivityStarter starter) {
    InstalledApp app = system.app;
    Processes processes = system.processes;
    Binders binders = system.binders;
    channels = new Channels(app);
    Notifications notifications =
        new Notifications(
            app,
            channels,
            processes,
            () ->
                app.targetSdk() < Build.VERSION_CODES.TIRAMISU
                    || system.permissions.has(Manifest.permission.POST_NOTIFICATIONS));
    broadcasts = new Broadcasts(app, system.components, processes);
    services = new Services(app, system.components, processes, notifications);
    pendingIntents =
        new PendingIntents(app, processes, new Senders(starter, broadcasts, services, processes));
    shade = new Shade(app, notifications, system.windows, pendingIntents);
    Observers observers = new Observers(app, system.providers, processes);
    grants = new UriGrants(system.providers);
    binders.serve(
        Context.ACTIVITY_SERVICE,
        system.providers,
        grants.activityCalls(),
        broadcasts,
        new ServiceCalls(services, processes),
        pendingIntents);
    binders.serve(
        Context.ACTIVITY_TASK_SERVICE,
        pendingIntents.taskCalls(),
        new AppTasks(system.tasks, system.lifecycles));
    binders.serve(ContentResolver.CONTENT_SERVICE_NAME, observers, new SyncSettings());
    binders.serve(Context.URI_GRANTS_SERVICE, grants);
    binders.serve(Context.NOTIFICATION_SERVICE, notifications, channels, new Toasts(processes));
    binders.serve(Context.ALARM_SERVICE, new Alarms(app, processes, pendingIntents, system.tasks));
    binders.serve(
        Context.JOB_SCHEDULER_SERVICE,
        new Jobs(app, system.components, services, processes, observers, system.connection));
    Power.install(binders, system.permissions);
    ShellServices.install(binders, app, system.components);
    SystemBroadcasts.start(broadcasts, system.lifecycles);
  }
}
