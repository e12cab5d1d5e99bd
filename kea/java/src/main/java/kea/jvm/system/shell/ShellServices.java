package kea.jvm.system.shell;

import android.content.Context;
import android.os.Bundle;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.system.packages.Components;
import kea.jvm.system.packages.InstalledApp;

/** What an app offers to the launcher and the system: shortcuts, widgets, search and backups. */
public final class ShellServices {
  private ShellServices() {}

  public static void install(Binders binders, InstalledApp app, Components components) {
    binders.serve(Context.SHORTCUT_SERVICE, new Shortcuts(components));
    binders.serve(Context.SEARCH_SERVICE, new Searchables(app, components));
    binders.serve(Context.APPWIDGET_SERVICE, new NoWidgetsPlaced());
    binders.serve(Context.BACKUP_SERVICE, new BackupsOff());
  }

  @Ignores({
    "getAppWidgetIds",
    "getAppWidgetIdsForHost",
    "getAppWidgetInfo",
    "getAppWidgetViews",
    "updateAppWidgetIds",
    "partiallyUpdateAppWidgetIds",
    "updateAppWidgetProvider",
    "updateAppWidgetOptions",
    "notifyAppWidgetViewDataChanged",
    "notifyProviderInheritance",
    "isRequestPinAppWidgetSupported",
    "requestPinAppWidget",
    "startListening",
    "stopListening",
    "deleteAppWidgetId",
    "deleteHost",
    "bindAppWidgetId"
  })
  private static final class NoWidgetsPlaced {
    private int lastId;

    @Call
    int allocateAppWidgetId() {
      return ++lastId;
    }

    @Call
    Bundle getAppWidgetOptions() {
      return new Bundle();
    }
  }

  @Ignores({"dataChanged", "dataChangedForUser"})
  private static final class BackupsOff {}
}
