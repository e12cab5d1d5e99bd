package kea.jvm.system.content;

import android.content.Intent;
import android.content.UriPermission;
import android.content.pm.PackageManager;
import android.content.pm.ParceledListSlice;
import android.net.Uri;
import android.os.Parcel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.process.Blame;
import kea.jvm.runtime.Clock;
import kea.jvm.system.packages.InstalledApp;

/**
 * {@code IUriGrantsManager}. Every document that the app knows of came from the system's picker,
 * which offers it for keeping. No other app runs, so grants that the app gives need no record.
 */
public final class UriGrants {
  private static final int MODES =
      Intent.FLAG_GRANT_READ_URI_PERMISSION | Intent.FLAG_GRANT_WRITE_URI_PERMISSION;

  private record Kept(int modes, long since) {}

  private final Providers providers;
  private final Map<Uri, Kept> kept = new LinkedHashMap<>();

  public UriGrants(Providers providers) {
    this.providers = providers;
  }

  public void inherit(UriGrants saved) {
    kept.putAll(saved.kept);
  }

  /** The calls of {@code IActivityManager} that are about grants. */
  public Object activityCalls() {
    return new ActivityCalls();
  }

  @Call
  void takePersistableUriPermission(Uri uri, int modes) {
    requireModes(modes);
    if (!isOfSystem(uri)) {
      throw Blame.onApp(
          new SecurityException(
              "No persistable permission grants found for UID %d and Uri %s"
                  .formatted(InstalledApp.UID, uri.toSafeString())));
    }
    int before = kept.containsKey(uri) ? kept.get(uri).modes() : 0;
    kept.put(uri, new Kept(before | modes, Clock.currentTimeMillis()));
  }

  @Call
  void releasePersistableUriPermission(Uri uri, int modes) {
    requireModes(modes);
    if (!isOfSystem(uri)) {
      throw Blame.onApp(
          new SecurityException(
              "No permission grants found for UID %d and Uri %s"
                  .formatted(InstalledApp.UID, uri.toSafeString())));
    }
    kept.computeIfPresent(
        uri,
        (key, old) ->
            (old.modes() & ~modes) == 0 ? null : new Kept(old.modes() & ~modes, old.since()));
  }

  @Call
  ParceledListSlice<UriPermission> getUriPermissions(String packageName, boolean areIncoming) {
    List<UriPermission> found = new ArrayList<>();
    if (areIncoming) {
      kept.forEach((uri, grant) -> found.add(permission(uri, grant)));
    }
    return new ParceledListSlice<>(found);
  }

  private static UriPermission permission(Uri uri, Kept grant) {
    Parcel parcel = Parcel.obtain();
    try {
      parcel.writeParcelable(uri, 0);
      parcel.writeInt(grant.modes());
      parcel.writeLong(grant.since());
      parcel.setDataPosition(0);
      return UriPermission.CREATOR.createFromParcel(parcel);
    } finally {
      parcel.recycle();
    }
  }

  private boolean isOfSystem(Uri uri) {
    return providers.exists(uri.getAuthority()) && !providers.isOfApp(uri.getAuthority());
  }

  private static void requireModes(int modes) {
    if ((modes & ~MODES) != 0) {
      throw Blame.onApp(
          new IllegalArgumentException(
              "Requested flags 0x%x, but only 0x%x are allowed".formatted(modes, MODES)));
    }
  }

  @Ignores({"grantUriPermission", "revokeUriPermission"})
  private final class ActivityCalls {
    @Call
    int checkUriPermission(Uri uri) {
      return isOfSystem(uri) ? PackageManager.PERMISSION_GRANTED : PackageManager.PERMISSION_DENIED;
    }
  }
}
