package kea.jvm.system.basic;

import android.os.Environment;
import android.os.StatFs;
import android.os.UserHandle;
import android.os.storage.StorageManager;
import android.os.storage.StorageVolume;
import android.os.storage.VolumeInfo;
import java.io.File;
import java.nio.file.Path;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.process.Layout;

/** {@code IStorageManager}: one emulated volume, and no card. */
@Ignores({
  "registerListener",
  "unregisterListener",
  "fixupAppDir",
  "allocateBytes",
  "getDisks",
  "getVolumeRecords",
  "isObbMounted",
  "getMountedObbPath",
  "getPrimaryStorageUuid"
})
final class StorageService {
  private static final long CACHE_QUOTA = 64L << 20;

  @Call
  StorageVolume[] getVolumeList() {
    File root = Layout.SHARED_STORAGE.toFile();
    return new StorageVolume[] {
      new StorageVolume(
          "emulated;0",
          root,
          root,
          "Internal shared storage",
          true,
          false,
          true,
          false,
          false,
          0,
          UserHandle.SYSTEM,
          StorageManager.UUID_DEFAULT,
          null,
          Environment.MEDIA_MOUNTED)
    };
  }

  @Call
  VolumeInfo[] getVolumes() {
    return new VolumeInfo[] {
      mounted(VolumeInfo.ID_PRIVATE_INTERNAL, VolumeInfo.TYPE_PRIVATE, Layout.DATA),
      mounted("emulated;0", VolumeInfo.TYPE_EMULATED, Layout.SHARED_STORAGE.getParent())
    };
  }

  private static VolumeInfo mounted(String id, int type, Path path) {
    VolumeInfo volume = new VolumeInfo(id, type, null, null);
    volume.state = VolumeInfo.STATE_MOUNTED;
    volume.path = path.toString();
    volume.mountUserId = UserHandle.USER_SYSTEM;
    if (type == VolumeInfo.TYPE_EMULATED) {
      volume.mountFlags = VolumeInfo.MOUNT_FLAG_PRIMARY | VolumeInfo.MOUNT_FLAG_VISIBLE_FOR_WRITE;
    }
    return volume;
  }

  @Call
  void mkdirs(String packageName, String path) {
    new File(path).mkdirs();
  }

  @Call
  boolean isUserKeyUnlocked() {
    return true;
  }

  @Call
  long getAllocatableBytes() {
    return new Stats().getFreeBytes();
  }

  @Call
  long getCacheQuotaBytes() {
    return CACHE_QUOTA;
  }

  /** {@code IStorageStatsManager}. */
  static final class Stats {
    @Call
    long getTotalBytes() {
      return new StatFs(Layout.DATA.toString()).getTotalBytes();
    }

    @Call
    long getFreeBytes() {
      return new StatFs(Layout.DATA.toString()).getAvailableBytes();
    }
  }
}
