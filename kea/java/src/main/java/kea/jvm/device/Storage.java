package kea.jvm.device;

import android.os.Environment;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import kea.jvm.process.Layout;
import kea.jvm.system.packages.InstalledApp;

/** The device's files. */
final class Storage {
  private static final List<Path> VOLUMES = List.of(Layout.DATA, Layout.SHARED_STORAGE);

  private Storage() {}

  /** Copies every file aside, over any earlier copy. */
  static void save() throws IOException {
    for (Path volume : VOLUMES) {
      replace(copyOf(volume), volume);
    }
  }

  static void restore() throws IOException {
    for (Path volume : VOLUMES) {
      replace(volume, copyOf(volume));
    }
  }

  private static Path copyOf(Path volume) {
    return Layout.SAVED_FILES.resolve(volume.getName(0));
  }

  private static void replace(Path target, Path source) throws IOException {
    empty(target);
    try (Stream<Path> tree = Files.walk(source)) {
      for (Path path : tree.skip(1).toList()) {
        Path copy = target.resolve(source.relativize(path));
        Files.copy(path, copy, LinkOption.NOFOLLOW_LINKS, StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
  }

  private static void empty(Path folder) throws IOException {
    Files.createDirectories(folder);
    MoreFiles.deleteDirectoryContents(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  /** Leaves the folders of a new phone on which the app has just been installed. */
  static void format(InstalledApp app) throws IOException {
    for (Path volume : VOLUMES) {
      empty(volume);
    }
    Path data = Files.createDirectories(Path.of(app.dataFolder()));
    Files.createDirectories(data.resolve("cache"));
    Files.createSymbolicLink(Layout.DATA.resolve("data"), data.getParent());
    Files.createDirectories(Layout.DATA.resolve("user_de/0").resolve(app.packageName()));
    for (String folder : Environment.STANDARD_DIRECTORIES) {
      Files.createDirectories(Layout.SHARED_STORAGE.resolve(folder));
    }
  }
}
