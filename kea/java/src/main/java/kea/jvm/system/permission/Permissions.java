package kea.jvm.system.permission;

import android.Manifest;
import android.content.pm.PackageManager;
import android.content.pm.PermissionInfo;
import android.os.Build;
import android.os.Process;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import kea.jvm.process.Blame;
import kea.jvm.system.packages.InstalledApp;

/** Which permissions the app holds. It may be asked without the system's lock. */
public final class Permissions {
  /** After so many refusals the user is not asked again. */
  private static final int MOST_DENIALS = 2;

  private final Map<String, PermissionInfo> known = new LinkedHashMap<>();
  private final List<String> requested;
  private final int targetSdk;
  private final Set<String> granted = Collections.synchronizedSet(new HashSet<>());
  private final Map<Group, Integer> denials = new HashMap<>();

  /** With {@code grantsAll}, as after {@code adb install -g}. */
  public Permissions(InstalledApp app, boolean grantsAll) {
    requested = app.requestedPermissions();
    targetSdk = app.targetSdk();
    app.declaredPermissions().forEach(info -> known.put(info.name, info));
    known.putAll(PlatformPermissions.PERMISSIONS);
    for (String name : requested) {
      if (isRuntime(name)
          ? grantsAll || targetSdk < Build.VERSION_CODES.M
          : comesWithInstall(name)) {
        granted.add(name);
      }
    }
  }

  public void inherit(Permissions saved) {
    granted.clear();
    granted.addAll(saved.granted());
    denials.putAll(saved.denials);
  }

  public boolean has(String permission) {
    return granted.contains(permission);
  }

  /** Whether {@code pm grant} and {@code pm revoke} change it. */
  public boolean isChangeable(String name) {
    return isRuntime(name) && requested.contains(name) && targetSdk >= Build.VERSION_CODES.M;
  }

  public void set(String name, boolean isGranted) {
    if (isGranted) {
      granted.add(name);
    } else {
      granted.remove(name);
    }
  }

  public Set<String> granted() {
    return Set.copyOf(granted);
  }

  /** Refuses a call of the app unless it holds one of the permissions. */
  public void enforce(String caller, String... anyOf) {
    if (Stream.of(anyOf).noneMatch(this::has)) {
      throw Blame.onApp(
          new SecurityException(
              "%s: Neither user %d nor current process has %s."
                  .formatted(caller, InstalledApp.UID, String.join(" or ", anyOf))));
    }
  }

  /** Whether the app may read what other apps have put on the shared storage. */
  public boolean readsSharedMedia() {
    return targetSdk < Build.VERSION_CODES.TIRAMISU
        ? has(Manifest.permission.READ_EXTERNAL_STORAGE)
        : has(Manifest.permission.READ_MEDIA_IMAGES);
  }

  int check(String permission, int uid) {
    boolean holds =
        uid == InstalledApp.UID
            ? has(permission)
            : uid == Process.SYSTEM_UID || uid == Process.ROOT_UID;
    return holds ? PackageManager.PERMISSION_GRANTED : PackageManager.PERMISSION_DENIED;
  }

  Map<String, PermissionInfo> known() {
    return known;
  }

  boolean isRuntime(String name) {
    return known.containsKey(name)
        && known.get(name).getProtection() == PermissionInfo.PROTECTION_DANGEROUS;
  }

  private boolean comesWithInstall(String name) {
    PermissionInfo info = known.get(name);
    return info != null
        && (info.getProtection() == PermissionInfo.PROTECTION_NORMAL
            || !PlatformPermissions.PERMISSIONS.containsKey(name)
            || targetSdk < Build.VERSION_CODES.M
                && (info.protectionLevel & PermissionInfo.PROTECTION_FLAG_PRE23) != 0);
  }

  /** Whether asking for it can still lead to a grant. */
  boolean isAskable(String name) {
    if (!isRuntime(name) || !requested.contains(name) || has(name)) {
      return false;
    }
    Group group = Group.of(name);
    boolean isRetired = group == Group.STORAGE && targetSdk >= Build.VERSION_CODES.TIRAMISU;
    return !isRetired && denials.getOrDefault(group, 0) < MOST_DENIALS;
  }

  boolean holdsAnyOf(Group group) {
    return requested.stream()
        .anyMatch(name -> has(name) && isRuntime(name) && Group.of(name) == group);
  }

  boolean wasDeniedOnce(Group group) {
    return denials.getOrDefault(group, 0) == 1;
  }

  /** Before Android 8, an app got all that its manifest names of the group. */
  void grant(Group group, List<String> asked) {
    List<String> names = new ArrayList<>(targetSdk < Build.VERSION_CODES.O ? requested : asked);
    if (names.contains(Manifest.permission.WRITE_EXTERNAL_STORAGE)) {
      names.add(Manifest.permission.READ_EXTERNAL_STORAGE);
    }
    if (names.contains(Manifest.permission.ACCESS_FINE_LOCATION)) {
      names.add(Manifest.permission.ACCESS_COARSE_LOCATION);
    }
    names.stream().filter(name -> isAskable(name) && Group.of(name) == group).forEach(granted::add);
    denials.remove(group);
  }

  void deny(Group group) {
    denials.merge(group, 1, Integer::sum);
  }
}
