package kea.jvm.system.shell;

import android.appwidget.AppWidgetManager;
import android.appwidget.AppWidgetProviderInfo;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.PackageManager;
import android.content.pm.ParceledListSlice;
import android.content.res.Resources;
import android.content.res.TypedArray;
import android.content.res.XmlResourceParser;
import android.os.Bundle;
import android.util.Xml;
import com.android.internal.R;
import com.android.internal.util.XmlUtils;
import java.io.IOException;
import java.util.ArrayList;
import java.util.stream.Collectors;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.system.packages.Components;
import kea.jvm.system.packages.InstalledApp;
import org.xmlpull.v1.XmlPullParserException;

/** {@code IAppWidgetService}. The app's widgets are known, but none is ever placed. */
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
final class Widgets {
  private final InstalledApp app;
  private final Components components;
  private int lastId;

  Widgets(InstalledApp app, Components components) {
    this.app = app;
    this.components = components;
  }

  @Call
  int allocateAppWidgetId() {
    return ++lastId;
  }

  @Call
  Bundle getAppWidgetOptions() {
    return new Bundle();
  }

  @Call
  ParceledListSlice<AppWidgetProviderInfo> getInstalledProvidersForProfile(
      int categories, int user, String packageName) {
    Intent update = new Intent(AppWidgetManager.ACTION_APPWIDGET_UPDATE).setPackage(packageName);
    return new ParceledListSlice<>(
        components.receivers(update, null, PackageManager.GET_META_DATA).stream()
            .map(found -> describe(found.activityInfo))
            .filter(info -> info != null && (info.widgetCategory & categories) != 0)
            .collect(Collectors.toCollection(ArrayList::new)));
  }

  /** Null if the receiver has no description that can be read, as on a phone. */
  private AppWidgetProviderInfo describe(ActivityInfo receiver) {
    Bundle data = receiver.metaData;
    int resource = data == null ? 0 : data.getInt(AppWidgetManager.META_DATA_APPWIDGET_PROVIDER);
    try (XmlResourceParser xml = app.resources().getXml(resource)) {
      XmlUtils.beginDocument(xml, "appwidget-provider");
      try (TypedArray values =
          app.resources()
              .obtainAttributes(Xml.asAttributeSet(xml), R.styleable.AppWidgetProviderInfo)) {
        return describe(receiver, values);
      }
    } catch (IOException | XmlPullParserException | Resources.NotFoundException e) {
      return null;
    }
  }

  private AppWidgetProviderInfo describe(ActivityInfo receiver, TypedArray values) {
    AppWidgetProviderInfo info = new AppWidgetProviderInfo();
    info.provider = receiver.getComponentName();
    info.providerInfo = receiver;
    info.icon = receiver.getIconResource();
    info.label = app.resources().getText(receiver.labelRes, app.label()).toString();
    info.minWidth = size(values, R.styleable.AppWidgetProviderInfo_minWidth);
    info.minHeight = size(values, R.styleable.AppWidgetProviderInfo_minHeight);
    info.initialLayout = values.getResourceId(R.styleable.AppWidgetProviderInfo_initialLayout, 0);
    info.previewImage = values.getResourceId(R.styleable.AppWidgetProviderInfo_previewImage, 0);
    info.widgetCategory =
        values.getInt(
            R.styleable.AppWidgetProviderInfo_widgetCategory,
            AppWidgetProviderInfo.WIDGET_CATEGORY_HOME_SCREEN);
    String configure = values.getString(R.styleable.AppWidgetProviderInfo_configure);
    info.configure = configure == null ? null : new ComponentName(receiver.packageName, configure);
    return info;
  }

  /** Still with its unit: {@code AppWidgetManager} turns it into pixels. */
  private static int size(TypedArray values, int attribute) {
    return values.hasValue(attribute) ? values.peekValue(attribute).data : 0;
  }
}
