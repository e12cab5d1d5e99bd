package kea.jvm.system.permission;

import android.app.AppOpsManager;
import android.app.SyncNotedAppOp;
import android.content.AttributionSource;
import android.os.Build;
import android.os.IBinder;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;

/** {@code IAppOpsService}: an operation is allowed as far as its permission is held. */
@Ignores({
  "checkPackage",
  "finishOperation",
  "finishProxyOperation",
  "startWatchingMode",
  "startWatchingModeWithFlags",
  "stopWatchingMode",
  "shouldCollectNotes",
  "checkAudioOperation",
  "extractAsyncOps",
  "startWatchingAsyncNoted",
  "stopWatchingAsyncNoted"
})
final class AppOpsService {
  private final Permissions permissions;
  private final int targetSdk;

  AppOpsService(Permissions permissions, int targetSdk) {
    this.permissions = permissions;
    this.targetSdk = targetSdk;
  }

  @Call
  int checkOperation(int op) {
    if (op == AppOpsManager.OP_LEGACY_STORAGE) {
      return targetSdk < Build.VERSION_CODES.R
          ? AppOpsManager.MODE_ALLOWED
          : AppOpsManager.MODE_IGNORED;
    }
    String permission = AppOpsManager.opToPermission(op);
    if (permissions.isRuntime(permission)) {
      return permissions.has(permission) ? AppOpsManager.MODE_ALLOWED : AppOpsManager.MODE_IGNORED;
    }
    return AppOpsManager.opToDefaultMode(op);
  }

  @Call
  int checkOperationRaw(int op) {
    return checkOperation(op);
  }

  @Call
  SyncNotedAppOp noteOperation(int op, int uid, String packageName) {
    return new SyncNotedAppOp(checkOperation(op), op, null, packageName);
  }

  @Call
  SyncNotedAppOp startOperation(IBinder client, int op, int uid, String packageName) {
    return noteOperation(op, uid, packageName);
  }

  @Call
  SyncNotedAppOp noteProxyOperation(int op, AttributionSource source) {
    return noteOperation(op, source.getUid(), source.getPackageName());
  }

  @Call
  int permissionToOpCode(String permission) {
    return AppOpsManager.permissionToOpCode(permission);
  }
}
