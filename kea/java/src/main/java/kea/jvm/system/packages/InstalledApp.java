package kea.jvm.system.packages;

import android.content.pm.ApplicationInfo;
import android.content.pm.PackageManager;
import android.content.pm.PackageParser;
import android.content.pm.PermissionInfo;
import android.content.pm.Signature;
import android.content.res.ApkAssets;
import android.content.res.AssetManager;
import android.content.res.Configuration;
import android.content.res.Resources;
import android.util.DisplayMetrics;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import kea.jvm.process.Layout;

/** The APK under test, as Android's own parser reads it. */
public final class InstalledApp {
  public static final int UID = 10123;

  final PackageParser.Package manifest;
  private final Resources resources;

  public InstalledApp() throws PackageParser.PackageParserException, IOException {
    PackageParser.setCompatibilityModeEnabled(false);
    PackageParser parser = new PackageParser();
    parser.setCallback(Features::has);
    manifest = parser.parsePackage(Layout.APK.toFile(), 0);
    manifest.mSigningDetails =
        new PackageParser.SigningDetails(
            signaturesOf(packageName()),
            PackageParser.SigningDetails.SignatureSchemeVersion.JAR,
            null,
            null);
    // The parser adds this one for launchers.
    manifest.activities.removeIf(
        activity -> activity.className.equals(PackageManager.APP_DETAILS_ACTIVITY_CLASS_NAME));
    ApplicationInfo info = manifest.applicationInfo;
    info.uid = UID;
    info.sourceDir = Layout.APK.toString();
    info.publicSourceDir = info.sourceDir;
    info.nativeLibraryDir = Layout.APK.resolveSibling("lib").toString();
    info.setVersionCode(manifest.getLongVersionCode());
    info.initForUser(0);
    AssetManager assets =
        new AssetManager.Builder().addApkAssets(ApkAssets.loadFromPath(info.sourceDir)).build();
    DisplayMetrics metrics = new DisplayMetrics();
    metrics.setToDefaults();
    resources = new Resources(assets, metrics, new Configuration());
  }

  /** Equal for one package and different for two, but no certificate. */
  static Signature[] signaturesOf(String packageName) {
    return new Signature[] {new Signature(packageName.getBytes(StandardCharsets.UTF_8))};
  }

  public String packageName() {
    return manifest.packageName;
  }

  public String version() {
    return manifest.mVersionName == null ? "" : manifest.mVersionName;
  }

  public int targetSdk() {
    return manifest.applicationInfo.targetSdkVersion;
  }

  public String dataFolder() {
    return manifest.applicationInfo.dataDir;
  }

  public List<String> requestedPermissions() {
    return manifest.requestedPermissions;
  }

  public List<PermissionInfo> declaredPermissions() {
    return manifest.permissions.stream().map(permission -> permission.info).toList();
  }

  public List<String> activities() {
    return manifest.activities.stream().map(activity -> activity.className).toList();
  }

  /** The app's resources as the system sees them, with none of its code. */
  public Resources resources() {
    return resources;
  }

  public String label() {
    ApplicationInfo info = manifest.applicationInfo;
    CharSequence plain = info.nonLocalizedLabel == null ? packageName() : info.nonLocalizedLabel;
    return resources.getText(info.labelRes, plain).toString();
  }
}
