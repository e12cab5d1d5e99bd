package kea.jvm.system.packages;

import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.ApplicationInfo;
import android.content.pm.FeatureInfo;
import android.content.pm.InstallSourceInfo;
import android.content.pm.PackageInfo;
import android.content.pm.PackageManager;
import android.content.pm.PackageParser;
import android.content.pm.ParceledListSlice;
import android.content.pm.ProviderInfo;
import android.content.pm.ResolveInfo;
import android.content.pm.ServiceInfo;
import android.content.pm.SigningDetails;
import android.content.pm.SigningInfo;
import android.os.Build;
import android.os.Parcelable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.process.Blame;
import kea.jvm.runtime.Clock;

/** {@code IPackageManager}, but for permissions. */
@Ignores({
  "notifyPackageUse",
  "notifyDexLoad",
  "isSafeMode",
  "isInstantApp",
  "getInstallerPackageName",
  "getPropertyAsUser",
  "isPackageSuspendedForUser",
  "getApplicationEnabledSetting",
  "getSystemSharedLibraryNames",
  "queryIntentActivityOptions"
})
public final class PackageService {
  public static final String PERMISSION_CONTROLLER = "com.android.permissioncontroller";

  private final InstalledApp app;
  private final OtherApps others;
  private final Components components;
  private final Supplier<Set<String>> granted;
  private final long installedAt = Clock.currentTimeMillis();

  public PackageService(
      InstalledApp app, OtherApps others, Components components, Supplier<Set<String>> granted) {
    this.granted = granted;
    this.app = app;
    this.others = others;
    this.components = components;
  }

  @Call
  PackageInfo getPackageInfo(String name, long flags) {
    if (app.packageName().equals(name)) {
      return PackageParser.generatePackageInfo(
          app.manifest,
          new int[0],
          (int) flags | Components.ANY_BOOT_STATE,
          installedAt,
          installedAt,
          granted.get(),
          Components.USER);
    }
    ApplicationInfo other = getApplicationInfo(name, flags);
    if (other == null) {
      return null;
    }
    PackageInfo info = new PackageInfo();
    info.packageName = name;
    info.applicationInfo = other;
    info.signatures = InstalledApp.signaturesOf(name);
    info.signingInfo =
        new SigningInfo(
            new SigningDetails(
                info.signatures, SigningDetails.SignatureSchemeVersion.JAR, null, null));
    info.versionName = Build.VERSION.RELEASE;
    info.setLongVersionCode(Build.VERSION.SDK_INT);
    return info;
  }

  @Call
  public ApplicationInfo getApplicationInfo(String name, long flags) {
    ApplicationInfo info =
        app.packageName().equals(name)
            ? PackageParser.generateApplicationInfo(app.manifest, (int) flags, Components.USER, 0)
            : others.apps().get(name);
    return info == null ? null : new ApplicationInfo(info);
  }

  private Stream<String> packages() {
    return Stream.concat(Stream.of(app.packageName()), others.apps().keySet().stream());
  }

  @Call
  ParceledListSlice<PackageInfo> getInstalledPackages(long flags) {
    return slice(packages().map(name -> getPackageInfo(name, flags)).toList());
  }

  @Call
  ParceledListSlice<ApplicationInfo> getInstalledApplications(long flags) {
    return slice(packages().map(name -> getApplicationInfo(name, flags)).toList());
  }

  @Call
  boolean isPackageAvailable(String name) {
    return getPackageUid(name) >= 0;
  }

  @Call
  int getPackageUid(String name) {
    ApplicationInfo info = getApplicationInfo(name, 0);
    return info == null ? -1 : info.uid;
  }

  @Call
  int getTargetSdkVersion(String name) {
    ApplicationInfo info = getApplicationInfo(name, 0);
    return info == null ? -1 : info.targetSdkVersion;
  }

  @Call
  String[] getPackagesForUid(int uid) {
    String name = getNameForUid(uid);
    return name == null ? null : new String[] {name};
  }

  @Call
  String getNameForUid(int uid) {
    return packages().filter(name -> getPackageUid(name) == uid).findFirst().orElse(null);
  }

  @Call
  int checkSignatures(String first, String second) {
    if (!isPackageAvailable(first) || !isPackageAvailable(second)) {
      return PackageManager.SIGNATURE_UNKNOWN_PACKAGE;
    }
    return first.equals(second)
        ? PackageManager.SIGNATURE_MATCH
        : PackageManager.SIGNATURE_NO_MATCH;
  }

  @Call
  InstallSourceInfo getInstallSourceInfo() {
    return new InstallSourceInfo(null, null, null, null);
  }

  @Call
  ActivityInfo getActivityInfo(ComponentName name, long flags) {
    return first(components.activities(new Intent().setComponent(name), null, flags)).activityInfo;
  }

  @Call
  ActivityInfo getReceiverInfo(ComponentName name, long flags) {
    return first(components.receivers(new Intent().setComponent(name), null, flags)).activityInfo;
  }

  @Call
  ServiceInfo getServiceInfo(ComponentName name, long flags) {
    return first(components.services(new Intent().setComponent(name), null, flags)).serviceInfo;
  }

  @Call
  ProviderInfo getProviderInfo(ComponentName name, long flags) {
    return first(components.providers(new Intent().setComponent(name), null, flags)).providerInfo;
  }

  @Call
  ResolveInfo resolveIntent(Intent intent, String type, long flags) {
    return components.activities(intent, type, flags).stream().findFirst().orElse(null);
  }

  @Call
  ResolveInfo resolveService(Intent intent, String type, long flags) {
    return components.services(intent, type, flags).stream().findFirst().orElse(null);
  }

  @Call
  ProviderInfo resolveContentProvider(String authority, long flags) {
    return components.provider(authority, flags);
  }

  @Call
  ParceledListSlice<ResolveInfo> queryIntentActivities(Intent intent, String type, long flags) {
    return slice(components.activities(intent, type, flags));
  }

  @Call
  ParceledListSlice<ResolveInfo> queryIntentReceivers(Intent intent, String type, long flags) {
    return slice(components.receivers(intent, type, flags));
  }

  @Call
  ParceledListSlice<ResolveInfo> queryIntentServices(Intent intent, String type, long flags) {
    return slice(components.services(intent, type, flags));
  }

  @Call
  ParceledListSlice<ResolveInfo> queryIntentContentProviders(
      Intent intent, String type, long flags) {
    return slice(components.providers(intent, type, flags));
  }

  @Call
  void setComponentEnabledSetting(ComponentName name, int state) {
    long any = PackageManager.MATCH_DISABLED_COMPONENTS;
    boolean isDeclared =
        getActivityInfo(name, any) != null
            || getReceiverInfo(name, any) != null
            || getServiceInfo(name, any) != null
            || getProviderInfo(name, any) != null;
    if (!isDeclared && app.targetSdk() >= Build.VERSION_CODES.JELLY_BEAN) {
      throw Blame.onApp(
          new IllegalArgumentException(
              "Component class %s does not exist in %s"
                  .formatted(name.getClassName(), name.getPackageName())));
    }
    components.enabledSettings.put(name, state);
  }

  @Call
  int getComponentEnabledSetting(ComponentName name) {
    return components.enabledSettings.getOrDefault(name, 0);
  }

  @Call
  boolean hasSystemFeature(String name) {
    return Features.has(name);
  }

  @Call
  ParceledListSlice<FeatureInfo> getSystemAvailableFeatures() {
    return slice(Features.list());
  }

  @Call
  String getPermissionControllerPackageName() {
    return PERMISSION_CONTROLLER;
  }

  private static ResolveInfo first(List<ResolveInfo> found) {
    return found.isEmpty() ? new ResolveInfo() : found.get(0);
  }

  private static <T extends Parcelable> ParceledListSlice<T> slice(List<T> items) {
    return new ParceledListSlice<>(new ArrayList<>(items));
  }
}
