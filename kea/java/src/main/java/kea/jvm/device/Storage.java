package kea.jvm.device;

import android.os.Environment;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import kea.jvm.process.Layout;
import kea.jvm.system.packages.InstalledApp;

/** The device's files. */
final class Storage {
  private Storage() {}

  /** Leaves the folders of a new phone on which the app has just been installed. */
  static void format(InstalledApp app) throws IOException {
    for (Path volume : new Path[] {Layout.DATA, Layout.SHARED_STORAGE}) {
      Files.createDirectories(volume);
      MoreFiles.deleteDirectoryContents(volume, RecursiveDeleteOption.ALLOW_INSECURE);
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
