package kea.jvm.patch;

import android.system.ErrnoException;
import android.system.OsConstants;
import android.system.StructStat;
import android.system.StructStatVfs;
import android.system.StructTimespec;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import kea.jvm.link.Patch;
import kea.jvm.system.packages.InstalledApp;

/** The system calls on paths. The sandbox has one user, so modes and owners change nothing. */
@Patch(
    value = "libcore.io.Linux",
    skips = {"chmod", "fchmod", "chown", "fchown", "setxattr", "fsync", "fdatasync"})
final class FilePatch {
  private static final int BLOCK = 4096;
  private static final long BLOCKS = (32L << 30) / BLOCK;

  private interface FileWork<T> {
    T run() throws IOException;
  }

  private FilePatch() {}

  public static StructStat stat(Object os, String path) throws ErrnoException {
    BasicFileAttributes file =
        call("stat", () -> Files.readAttributes(Path.of(path), BasicFileAttributes.class));
    int mode = file.isDirectory() ? OsConstants.S_IFDIR | 0700 : OsConstants.S_IFREG | 0600;
    Instant changed = file.lastModifiedTime().toInstant();
    StructTimespec time = new StructTimespec(changed.getEpochSecond(), changed.getNano());
    int owner = InstalledApp.UID;
    return new StructStat(0, 0, mode, 1, owner, owner, 0, file.size(), time, time, time, BLOCK, 0);
  }

  public static StructStat lstat(Object os, String path) throws ErrnoException {
    return stat(os, path);
  }

  public static StructStatVfs statvfs(Object os, String path) throws ErrnoException {
    stat(os, path);
    return new StructStatVfs(BLOCK, BLOCK, BLOCKS, BLOCKS / 2, BLOCKS / 2, 0, 0, 0, 0, 0, 255);
  }

  public static boolean access(Object os, String path) throws ErrnoException {
    stat(os, path);
    return true;
  }

  public static void mkdir(Object os, String path) throws ErrnoException {
    call("mkdir", () -> Files.createDirectory(Path.of(path)));
  }

  public static void rename(Object os, String from, String to) throws ErrnoException {
    call("rename", () -> Files.move(Path.of(from), Path.of(to), StandardCopyOption.ATOMIC_MOVE));
  }

  public static void remove(Object os, String path) throws ErrnoException {
    if (!new File(path).delete()) {
      throw new ErrnoException("remove", OsConstants.ENOENT);
    }
  }

  /** The channel stays open, since closing it would close the caller's descriptor. */
  public static long lseek(Object os, FileDescriptor file, long offset, int whence)
      throws ErrnoException {
    FileChannel channel = new FileInputStream(file).getChannel();
    return call(
        "lseek",
        () -> {
          long base =
              whence == OsConstants.SEEK_SET
                  ? 0
                  : whence == OsConstants.SEEK_CUR ? channel.position() : channel.size();
          return channel.position(base + offset).position();
        });
  }

  public static int getuid() {
    return InstalledApp.UID;
  }

  private static <T> T call(String name, FileWork<T> work) throws ErrnoException {
    try {
      return work.run();
    } catch (NoSuchFileException e) {
      throw new ErrnoException(name, OsConstants.ENOENT);
    } catch (FileAlreadyExistsException e) {
      throw new ErrnoException(name, OsConstants.EEXIST);
    } catch (IOException e) {
      throw new ErrnoException(name, OsConstants.EACCES);
    }
  }
}
