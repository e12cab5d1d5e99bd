package kea.jvm.system.packages;

import android.content.ComponentName;
import android.content.Intent;
import android.content.IntentFilter;
import android.content.pm.ActivityInfo;
import android.content.pm.ComponentInfo;
import android.content.pm.PackageManager;
import android.content.pm.PackageParser;
import android.content.pm.ProviderInfo;
import android.content.pm.ResolveInfo;
import android.content.pm.ServiceInfo;
import android.content.pm.pkg.FrameworkPackageUserState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Finds the activities, services, receivers and providers that match an intent or a name. */
public final class Components {
  static final FrameworkPackageUserState USER = FrameworkPackageUserState.DEFAULT;
  static final int ANY_BOOT_STATE =
      PackageManager.MATCH_DIRECT_BOOT_AWARE | PackageManager.MATCH_DIRECT_BOOT_UNAWARE;
  private static final int ANY_STATE = PackageManager.MATCH_DISABLED_COMPONENTS | ANY_BOOT_STATE;

  private final PackageParser.Package manifest;
  private final OtherApps others;
  final Map<ComponentName, Integer> enabledSettings = new HashMap<>();

  private record Candidate(
      ComponentName name, List<? extends IntentFilter> filters, Supplier<ComponentInfo> info) {}

  public Components(InstalledApp app, OtherApps others) {
    manifest = app.manifest;
    this.others = others;
  }

  public void inherit(Components saved) {
    enabledSettings.putAll(saved.enabledSettings);
  }

  /** Best first. */
  public List<ResolveInfo> activities(Intent intent, String type, long flags) {
    List<Candidate> all = candidates(manifest.activities, flags);
    for (OtherApps.Entry entry : others.activities) {
      ActivityInfo info = entry.info();
      all.add(
          new Candidate(info.getComponentName(), entry.filters(), () -> new ActivityInfo(info)));
    }
    return matching(all, intent, type, flags);
  }

  public List<ResolveInfo> receivers(Intent intent, String type, long flags) {
    return matching(candidates(manifest.receivers, flags), intent, type, flags);
  }

  public List<ResolveInfo> services(Intent intent, String type, long flags) {
    return matching(candidates(manifest.services, flags), intent, type, flags);
  }

  List<ResolveInfo> providers(Intent intent, String type, long flags) {
    List<Candidate> all = candidates(manifest.providers, flags);
    others.providers.forEach(
        (info, filter) ->
            all.add(
                new Candidate(
                    info.getComponentName(), List.of(filter), () -> new ProviderInfo(info))));
    return matching(all, intent, type, flags);
  }

  /** The app's providers, in the order in which they start. */
  public List<ProviderInfo> providers(long flags) {
    return candidates(manifest.providers, flags).stream()
        .map(candidate -> (ProviderInfo) candidate.info().get())
        .sorted(Comparator.comparingInt(info -> -info.initOrder))
        .toList();
  }

  /** The app's provider of an authority, or null. */
  public ProviderInfo provider(String authority, long flags) {
    return providers(flags).stream()
        .filter(info -> List.of(info.authority.split(";")).contains(authority))
        .findFirst()
        .orElse(null);
  }

  /** The intent of the app's icon, or null if it has none. */
  public Intent launchIntent() {
    Intent intent = new Intent(Intent.ACTION_MAIN).addCategory(Intent.CATEGORY_LAUNCHER);
    List<ResolveInfo> found = activities(intent.setPackage(manifest.packageName), null, 0);
    if (found.isEmpty()) {
      return null;
    }
    return intent
        .setPackage(null)
        .setComponent(found.get(0).activityInfo.getComponentName())
        .addFlags(Intent.FLAG_ACTIVITY_NEW_TASK | Intent.FLAG_ACTIVITY_RESET_TASK_IF_NEEDED);
  }

  private List<Candidate> candidates(List<? extends PackageParser.Component<?>> all, long flags) {
    List<Candidate> candidates = new ArrayList<>();
    for (PackageParser.Component<?> component : all) {
      Supplier<ComponentInfo> info = () -> describe(component, (int) flags | ANY_STATE);
      if ((flags & PackageManager.MATCH_DISABLED_COMPONENTS) != 0 || isEnabled(component)) {
        candidates.add(new Candidate(component.getComponentName(), component.intents, info));
      }
    }
    return candidates;
  }

  private boolean isEnabled(PackageParser.Component<?> component) {
    int setting = enabledSettings.getOrDefault(component.getComponentName(), 0);
    if (setting == PackageManager.COMPONENT_ENABLED_STATE_DEFAULT) {
      return describe(component, ANY_STATE).enabled;
    }
    return setting == PackageManager.COMPONENT_ENABLED_STATE_ENABLED;
  }

  /** A copy, since the app may change what it is given. */
  private static ComponentInfo describe(PackageParser.Component<?> component, int flags) {
    if (component instanceof PackageParser.Activity activity) {
      return new ActivityInfo(PackageParser.generateActivityInfo(activity, flags, USER, 0));
    }
    if (component instanceof PackageParser.Service service) {
      return new ServiceInfo(PackageParser.generateServiceInfo(service, flags, USER, 0));
    }
    return new ProviderInfo(
        PackageParser.generateProviderInfo((PackageParser.Provider) component, flags, USER, 0));
  }

  private static List<ResolveInfo> matching(
      List<Candidate> candidates, Intent given, String type, long flags) {
    Intent intent =
        given.getComponent() == null && given.getSelector() != null ? given.getSelector() : given;
    List<ResolveInfo> found = new ArrayList<>();
    for (Candidate candidate : candidates) {
      if (intent.getComponent() != null) {
        if (candidate.name().equals(intent.getComponent())) {
          found.add(resolved(candidate, new IntentFilter()));
        }
      } else if (intent.getPackage() == null
          || intent.getPackage().equals(candidate.name().getPackageName())) {
        candidate.filters().stream()
            .filter(filter -> matches(filter, intent, type, flags))
            .findFirst()
            .ifPresent(filter -> found.add(resolved(candidate, filter)));
      }
    }
    found.sort(Comparator.comparingInt(info -> -info.priority));
    return found;
  }

  private static boolean matches(IntentFilter filter, Intent intent, String type, long flags) {
    boolean needsDefault = (flags & PackageManager.MATCH_DEFAULT_ONLY) != 0;
    // The system looks filters up by action, type or scheme, so an intent with none finds nothing.
    return (intent.getAction() != null || type != null || intent.getScheme() != null)
        && (!needsDefault || filter.hasCategory(Intent.CATEGORY_DEFAULT))
        && filter.match(
                intent.getAction(),
                type,
                intent.getScheme(),
                intent.getData(),
                intent.getCategories(),
                "PackageManager")
            >= 0;
  }

  private static ResolveInfo resolved(Candidate candidate, IntentFilter filter) {
    ResolveInfo resolved = new ResolveInfo();
    ComponentInfo info = candidate.info().get();
    resolved.activityInfo = info instanceof ActivityInfo activity ? activity : null;
    resolved.serviceInfo = info instanceof ServiceInfo service ? service : null;
    resolved.providerInfo = info instanceof ProviderInfo provider ? provider : null;
    resolved.filter = filter;
    resolved.priority = filter.getPriority();
    resolved.isDefault = filter.hasCategory(Intent.CATEGORY_DEFAULT);
    return resolved;
  }
}
