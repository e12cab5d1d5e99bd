package kea.jvm.system;

import android.content.Context;
import android.content.pm.PackageManager;
import kea.jvm.binder.Binders;
import kea.jvm.system.activity.ActivityStarter;
import kea.jvm.system.activity.Launcher;
import kea.jvm.system.activity.Lifecycles;
import kea.jvm.system.activity.TaskService;
import kea.jvm.system.activity.Tasks;
import kea.jvm.system.apps.StockApps;
import kea.jvm.system.basic.BasicServices;
import kea.jvm.system.content.Providers;
import kea.jvm.system.data.MediaIndex;
import kea.jvm.system.data.SystemData;
import kea.jvm.system.display.DisplayService;
import kea.jvm.system.display.Screen;
import kea.jvm.system.hardware.Connection;
import kea.jvm.system.hardware.Hardware;
import kea.jvm.system.packages.Components;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.packages.OtherApps;
import kea.jvm.system.packages.PackageService;
import kea.jvm.system.permission.PermissionServices;
import kea.jvm.system.permission.Permissions;
import kea.jvm.system.process.ProcessService;
import kea.jvm.system.process.Processes;
import kea.jvm.system.settings.DeviceSettings;
import kea.jvm.system.settings.UserService;
import kea.jvm.system.window.AccessibilityService;
import kea.jvm.system.window.Inputs;
import kea.jvm.system.window.KeyboardService;
import kea.jvm.system.window.WindowService;
import kea.jvm.system.window.Windows;

/** Wires the modelled system together. Erasing the device makes a new one. */
public final class SystemServer {
  private static volatile SystemServer current;

  public final Binders binders = new Binders();
  public final Screen screen = new Screen();
  public final Tasks tasks = new Tasks();
  public final DeviceSettings settings = new DeviceSettings();
  public final Connection connection = new Connection();
  public final InstalledApp app;
  public final Processes processes;
  public final Components components;
  public final Lifecycles lifecycles;
  public final Launcher launcher;
  public final Windows windows;
  public final Inputs inputs;
  public final Providers providers;
  public final AppComponents appComponents;
  public final Permissions permissions;
  public final ActivityStarter starter;
  public final MediaIndex media;

  private final OtherApps others = new OtherApps();

  private SystemServer(InstalledApp app, long seed, boolean grantsPermissions) {
    this.app = app;
    permissions = new Permissions(app, grantsPermissions);
    processes = new Processes(seed);
    components = new Components(app, others);
    lifecycles = new Lifecycles(tasks, screen, processes);
    starter = new ActivityStarter(app, others, components, tasks, lifecycles);
    launcher = new Launcher(app, others, components, tasks, lifecycles, starter);
    windows = new Windows(tasks, lifecycles, screen, processes);
    inputs = new Inputs(windows, screen, processes);
    providers = new Providers(components);
    appComponents = new AppComponents(this, starter);
    // Android makes these optional, and a phone without them does not tell apps what is on screen.
    binders.omit(
        Context.AUTOFILL_MANAGER_SERVICE,
        Context.CONTENT_CAPTURE_MANAGER_SERVICE,
        Context.VOICE_INTERACTION_MANAGER_SERVICE,
        Context.TEXT_CLASSIFICATION_SERVICE);
    binders.serve(Context.USER_SERVICE, new UserService());
    serveApp();
    serveDisplay();
    PermissionServices.install(binders, others, app, permissions);
    BasicServices.install(binders, processes, permissions, screen);
    Hardware.install(binders, processes, permissions, app, connection);
    Hardware.announceNetwork(appComponents.broadcasts, connection);
    media = SystemData.install(providers, others, app, permissions, settings);
    StockApps.install(others, components, app, processes, permissions, media);
  }

  public static SystemServer boot(InstalledApp app, long seed, boolean grantsPermissions) {
    synchronized (Binders.LOCK) {
      current = new SystemServer(app, seed, grantsPermissions);
      current.launcher.goHome();
      return current;
    }
  }

  /** The system, or null while the framework boots. */
  public static SystemServer current() {
    return current;
  }

  /** Copies from another system what Android keeps of an app that is force-stopped. */
  public void inherit(SystemServer saved) {
    processes.inherit(saved.processes);
    permissions.inherit(saved.permissions);
    components.inherit(saved.components);
    settings.inherit(saved.settings);
    media.inherit(saved.media);
    appComponents.channels.inherit(saved.appComponents.channels);
    appComponents.grants.inherit(saved.appComponents.grants);
  }

  private void serveApp() {
    PackageService packages = new PackageService(app, others, components, permissions::granted);
    binders.serve("package", packages);
    binders.serve(
        Context.ACTIVITY_SERVICE,
        new ProcessService(
            processes,
            () -> packages.getApplicationInfo(app.packageName(), PackageManager.GET_META_DATA),
            components,
            screen::configuration,
            tasks::showsApp));
    binders.serve(
        Context.ACTIVITY_TASK_SERVICE,
        new TaskService(tasks, lifecycles, starter, processes, screen));
  }

  private void serveDisplay() {
    DisplayService display = new DisplayService(screen, processes);
    lifecycles.onReconfigure(display::announceChange);
    binders.serve(Context.DISPLAY_SERVICE, display);
    binders.serve(Context.WINDOW_SERVICE, new WindowService(windows, tasks, screen));
    binders.serve(Context.INPUT_METHOD_SERVICE, new KeyboardService());
    binders.serve(Context.ACCESSIBILITY_SERVICE, new AccessibilityService());
  }
}
