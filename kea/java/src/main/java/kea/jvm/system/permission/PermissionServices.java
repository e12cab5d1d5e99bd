package kea.jvm.system.permission;

import android.content.ComponentName;
import android.content.Context;
import android.content.Intent;
import android.content.IntentFilter;
import android.content.pm.PackageManager;
import android.content.pm.ParceledListSlice;
import android.content.pm.PermissionGroupInfo;
import android.content.pm.PermissionInfo;
import android.os.Process;
import android.permission.IPermissionChecker;
import java.util.ArrayList;
import java.util.Objects;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.system.packages.BootServices;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.packages.OtherApps;
import kea.jvm.system.packages.PackageService;

/** The several services that answer questions about permissions. */
public final class PermissionServices {
  private PermissionServices() {}

  public static void install(
      Binders binders, OtherApps others, InstalledApp app, Permissions permissions) {
    binders.serve(Context.ACTIVITY_SERVICE, new ByProcess(permissions));
    binders.serve("package", new ByPackage(permissions, app.packageName()));
    binders.serve("permissionmgr", new Manager(permissions), new BootServices());
    binders.serve(Context.PERMISSION_CHECKER_SERVICE, new Checker(permissions));
    binders.serve(Context.APP_OPS_SERVICE, new AppOpsService(permissions, app.targetSdk()));
    IntentFilter request = new IntentFilter(PackageManager.ACTION_REQUEST_PERMISSIONS);
    request.addCategory(Intent.CATEGORY_DEFAULT);
    String host = PackageService.PERMISSION_CONTROLLER;
    others.add(
        new ComponentName(host, host + ".permission.ui.GrantPermissionsActivity"),
        "Permission controller",
        launch -> new Prompt(launch, permissions, app.label()),
        request);
  }

  private record ByProcess(Permissions permissions) {
    @Call
    int checkPermission(String permission, int pid, int uid) {
      return permissions.check(permission, uid);
    }
  }

  private record ByPackage(Permissions permissions, String app) {
    @Call
    int checkPermission(String permission, String packageName) {
      return permissions.check(
          permission, app.equals(packageName) ? InstalledApp.UID : Process.INVALID_UID);
    }

    @Call
    int checkUidPermission(String permission, int uid) {
      return permissions.check(permission, uid);
    }
  }

  @Ignores("finishDataDelivery")
  private record Checker(Permissions permissions) {
    @Call
    int checkPermission(String permission) {
      return permissions.has(permission)
          ? IPermissionChecker.PERMISSION_GRANTED
          : IPermissionChecker.PERMISSION_HARD_DENIED;
    }
  }

  @Ignores({"isPermissionRevokedByPolicy", "isAutoRevokeExempted", "registerAttributionSource"})
  private record Manager(Permissions permissions) {
    @Call
    PermissionInfo getPermissionInfo(String name) {
      PermissionInfo info = permissions.known().get(name);
      return info == null ? null : new PermissionInfo(info);
    }

    @Call
    PermissionGroupInfo getPermissionGroupInfo(String name) {
      PermissionGroupInfo info = PlatformPermissions.GROUPS.get(name);
      return info == null ? null : new PermissionGroupInfo(info);
    }

    @Call
    ParceledListSlice<PermissionGroupInfo> getAllPermissionGroups() {
      return new ParceledListSlice<>(
          new ArrayList<>(
              PlatformPermissions.GROUPS.values().stream().map(PermissionGroupInfo::new).toList()));
    }

    @Call
    ParceledListSlice<PermissionInfo> queryPermissionsByGroup(String group) {
      if (group != null && !PlatformPermissions.GROUPS.containsKey(group)) {
        return null;
      }
      return new ParceledListSlice<>(
          new ArrayList<>(
              permissions.known().values().stream()
                  .filter(info -> Objects.equals(info.group, group))
                  .map(PermissionInfo::new)
                  .toList()));
    }

    @Call
    boolean shouldShowRequestPermissionRationale(String packageName, String name) {
      return permissions.isAskable(name) && permissions.wasDeniedOnce(Group.of(name));
    }

    @Call
    boolean isRegisteredAttributionSource() {
      return true;
    }
  }
}
