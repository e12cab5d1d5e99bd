package kea.jvm.system.packages;

import android.content.ComponentName;
import android.content.Intent;
import android.content.IntentFilter;
import android.content.pm.ActivityInfo;
import android.content.pm.ApplicationInfo;
import android.content.pm.ProviderInfo;
import android.os.Build;
import android.os.Process;
import android.provider.MediaStore;
import android.speech.RecognizerIntent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import kea.jvm.process.Layout;
import kea.jvm.system.page.StandIn;

/** The apps that the device has beside the one under test. Their activities are stand-ins. */
public final class OtherApps {
  /** Android's documentation tells apps that a phone may have nothing for these. */
  private static final Set<String> OPTIONAL_ACTIONS =
      Set.of(RecognizerIntent.ACTION_RECOGNIZE_SPEECH, MediaStore.Audio.Media.RECORD_SOUND_ACTION);

  record Entry(
      ActivityInfo info, List<IntentFilter> filters, Function<StandIn.Launch, StandIn> maker) {}

  private final Map<String, ApplicationInfo> apps = new LinkedHashMap<>();
  final List<Entry> activities = new ArrayList<>();
  final Map<ProviderInfo, IntentFilter> providers = new LinkedHashMap<>();
  private final List<Consumer<Intent>> restrictions = new ArrayList<>();

  public OtherApps() {
    install("android", "Android System").uid = Process.SYSTEM_UID;
  }

  /** Installs an app that has no activity, or finds it. */
  public ApplicationInfo install(String packageName, String label) {
    return apps.computeIfAbsent(
        packageName,
        key -> {
          ApplicationInfo app = new ApplicationInfo();
          app.packageName = packageName;
          app.processName = packageName;
          app.nonLocalizedLabel = label;
          app.uid = Process.FIRST_APPLICATION_UID + apps.size();
          app.flags = ApplicationInfo.FLAG_SYSTEM | ApplicationInfo.FLAG_INSTALLED;
          app.targetSdkVersion = Build.VERSION.SDK_INT;
          app.sourceDir = Layout.FRAMEWORK_RESOURCES.toString();
          app.publicSourceDir = app.sourceDir;
          return app;
        });
  }

  public ActivityInfo add(
      ComponentName name,
      String label,
      Function<StandIn.Launch, StandIn> maker,
      IntentFilter... filters) {
    ActivityInfo info = new ActivityInfo();
    info.applicationInfo = install(name.getPackageName(), label);
    info.packageName = name.getPackageName();
    info.name = name.getClassName();
    info.nonLocalizedLabel = label;
    info.taskAffinity = info.packageName;
    info.exported = true;
    activities.add(new Entry(info, List.of(filters), maker));
    return info;
  }

  /** Lets queries by intent find a provider of the system. */
  public void addProvider(ComponentName name, String authority, IntentFilter filter) {
    ProviderInfo info = new ProviderInfo();
    info.applicationInfo = install(name.getPackageName(), authority);
    info.packageName = name.getPackageName();
    info.name = name.getClassName();
    info.authority = authority;
    info.exported = true;
    providers.put(info, filter);
  }

  /** Adds a check that throws if the app may not start an intent. */
  public void restrict(Consumer<Intent> check) {
    restrictions.add(check);
  }

  public void enforceRestrictions(Intent intent) {
    restrictions.forEach(check -> check.accept(intent));
  }

  /** What makes the stand-in for an activity; null if the activity is not of these apps. */
  public Function<StandIn.Launch, StandIn> makerOf(ComponentName name) {
    Entry entry = find(name);
    return entry == null ? null : entry.maker();
  }

  /** Whether an action is one of Android's own that a phone may handle, and no stand-in knows. */
  public boolean mayLackHandlerOf(String action) {
    return action != null
        && action.matches("(com\\.)?android\\..*")
        && !OPTIONAL_ACTIONS.contains(action)
        && activities.stream()
            .flatMap(entry -> entry.filters().stream())
            .noneMatch(filter -> filter.hasAction(action));
  }

  Entry find(ComponentName name) {
    return activities.stream()
        .filter(entry -> entry.info().getComponentName().equals(name))
        .findFirst()
        .orElse(null);
  }

  Map<String, ApplicationInfo> apps() {
    return apps;
  }
}
