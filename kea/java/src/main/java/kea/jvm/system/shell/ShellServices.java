package kea.jvm.system.shell;

import android.content.Context;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Ignores;
import kea.jvm.system.packages.Components;
import kea.jvm.system.packages.InstalledApp;

/** What an app offers to the launcher and the system: shortcuts, widgets, search and backups. */
public final class ShellServices {
  private ShellServices() {}

  public static void install(Binders binders, InstalledApp app, Components components) {
    binders.serve(Context.SHORTCUT_SERVICE, new Shortcuts(components));
    binders.serve(Context.SEARCH_SERVICE, new Searchables(app, components));
    binders.serve(Context.APPWIDGET_SERVICE, new Widgets(app, components));
    binders.serve(Context.BACKUP_SERVICE, new BackupsOff());
  }

  @Ignores({"dataChanged", "dataChangedForUser"})
  private static final class BackupsOff {}
}
