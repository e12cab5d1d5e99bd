package kea.jvm.system.shell;

import android.app.ActivityThread;
import android.app.SearchableInfo;
import android.content.ComponentName;
import android.content.Context;
import android.content.ContextWrapper;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.PackageManager;
import android.content.pm.ResolveInfo;
import android.content.res.Resources;
import android.content.res.XmlResourceParser;
import android.os.Bundle;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.runtime.Unsupported;
import kea.jvm.system.packages.Components;
import kea.jvm.system.packages.InstalledApp;
import org.xmlpull.v1.XmlPullParser;

/** {@code ISearchManager}, on a phone with no app for searching the web. */
@Ignores({"getGlobalSearchActivity", "getGlobalSearchActivities", "getWebSearchActivity"})
final class Searchables {
  private static final String SEARCHABLE = "android.app.searchable";
  private static final String DEFAULT_SEARCHABLE = "android.app.default_searchable";

  private final InstalledApp app;
  private final Components components;

  Searchables(InstalledApp app, Components components) {
    this.app = app;
    this.components = components;
  }

  /** An activity searches by itself, or it or its application names one that does. */
  @Call
  SearchableInfo getSearchableInfo(ComponentName name) {
    List<ResolveInfo> found =
        components.activities(new Intent().setComponent(name), null, PackageManager.GET_META_DATA);
    if (found.isEmpty()) {
      return null;
    }
    SearchableInfo own = declaredBy(name);
    ActivityInfo activity = found.get(0).activityInfo;
    String other =
        Stream.of(activity.metaData, activity.applicationInfo.metaData)
            .filter(Objects::nonNull)
            .map(data -> data.getString(DEFAULT_SEARCHABLE))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse("");
    return own != null || other.isEmpty()
        ? own
        : declaredBy(ComponentName.createRelative(name.getPackageName(), other));
  }

  private SearchableInfo declaredBy(ComponentName name) {
    Intent search = new Intent(Intent.ACTION_SEARCH);
    for (ResolveInfo found : components.activities(search, null, PackageManager.GET_META_DATA)) {
      Bundle data = found.activityInfo.metaData;
      if (found.activityInfo.getComponentName().equals(name)
          && data != null
          && data.getInt(SEARCHABLE) != 0) {
        return read(data.getInt(SEARCHABLE), name);
      }
    }
    return null;
  }

  /** The public reader would take the locks of the app's process while the system's is held. */
  private SearchableInfo read(int resource, ComponentName name) {
    try (XmlResourceParser xml = app.resources().getXml(resource)) {
      Method reader =
          SearchableInfo.class.getDeclaredMethod(
              "getActivityMetaData", Context.class, XmlPullParser.class, ComponentName.class);
      reader.setAccessible(true);
      return (SearchableInfo) reader.invoke(null, new ResourcesOnly(), xml, name);
    } catch (ReflectiveOperationException e) {
      throw Unsupported.report("the search settings of " + name.getClassName());
    }
  }

  private final class ResourcesOnly extends ContextWrapper {
    ResourcesOnly() {
      super(ActivityThread.currentApplication().getBaseContext());
    }

    @Override
    public Context createPackageContext(String packageName, int flags) {
      return this;
    }

    @Override
    public Resources.Theme getTheme() {
      return app.resources().newTheme();
    }
  }
}
