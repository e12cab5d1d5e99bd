package kea.jvm.system.packages;

import android.Manifest;
import android.content.pm.permission.SplitPermissionInfoParcelable;
import android.os.Build;
import java.util.List;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;

/** What Android's parser of APKs asks of the system, before there is one. */
public final class BootServices {
  public static Binders create() {
    Binders binders = new Binders();
    binders.serve("permissionmgr", new BootServices());
    return binders;
  }

  /** Permissions that an older app gets along with one that it asks for. */
  @Call
  List<SplitPermissionInfoParcelable> getSplitPermissions() {
    return List.of(
        split(
            Manifest.permission.WRITE_EXTERNAL_STORAGE,
            Manifest.permission.READ_EXTERNAL_STORAGE,
            Integer.MAX_VALUE),
        split(
            Manifest.permission.ACCESS_FINE_LOCATION,
            Manifest.permission.ACCESS_COARSE_LOCATION,
            Build.VERSION_CODES.S));
  }

  private static SplitPermissionInfoParcelable split(String asked, String added, int belowTarget) {
    return new SplitPermissionInfoParcelable(asked, List.of(added), belowTarget);
  }
}
