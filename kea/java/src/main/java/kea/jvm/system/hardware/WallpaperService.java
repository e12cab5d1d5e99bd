package kea.jvm.system.hardware;

import android.Manifest;
import android.app.IWallpaperManagerCallback;
import android.graphics.Rect;
import android.os.Bundle;
import android.os.ParcelFileDescriptor;
import android.os.RemoteException;
import java.io.FileNotFoundException;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.process.Layout;
import kea.jvm.system.permission.Permissions;

/** {@code IWallpaperManager}: it takes a new wallpaper, which nothing shows. */
@Ignores({
  "getWallpaperInfo",
  "getWallpaperInfoWithFlags",
  "getWallpaperColors",
  "registerWallpaperColorsCallback",
  "unregisterWallpaperColorsCallback",
  "setDimensionHints"
})
final class WallpaperService {
  private final Permissions permissions;

  WallpaperService(Permissions permissions) {
    this.permissions = permissions;
  }

  @Call
  boolean isWallpaperSupported() {
    return true;
  }

  @Call
  boolean isSetWallpaperAllowed() {
    return true;
  }

  /** The caller waits for the callback, which only counts a latch down. */
  @Call
  ParcelFileDescriptor setWallpaper(
      String name,
      String packageName,
      Rect crop,
      boolean backsUp,
      Bundle extras,
      int which,
      IWallpaperManagerCallback done)
      throws FileNotFoundException, RemoteException {
    permissions.enforce("WallpaperManagerService", Manifest.permission.SET_WALLPAPER);
    done.onWallpaperChanged();
    return ParcelFileDescriptor.open(
        Layout.DATA.resolve("wallpaper").toFile(), ParcelFileDescriptor.parseMode("rwt"));
  }
}
