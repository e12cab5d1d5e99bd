package kea.jvm.runtime;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * An app's APK and its converted classes. They stay open from one process to the next, and the
 * classes are stored unpacked, so that loading one is a copy from the kernel's cache.
 */
final class AppArchives {
  private static final Map<List<Path>, AppArchives> OPEN = new ConcurrentHashMap<>();

  private final ZipFile classes;
  private final ZipFile apk;
  private final Path apkPath;

  private AppArchives(Path classesJar, Path apkPath) {
    try {
      this.classes = new ZipFile(classesJar.toFile());
      this.apk = new ZipFile(apkPath.toFile());
      this.apkPath = apkPath.toAbsolutePath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static AppArchives open(Path classesJar, Path apk) {
    return OPEN.computeIfAbsent(
        List.of(classesJar, apk), unused -> new AppArchives(classesJar, apk));
  }

  /** The class of this binary name, or null. */
  byte[] classBytes(String name) {
    ZipEntry entry = classes.getEntry(name.replace('.', '/') + ".class");
    if (entry == null || name.indexOf('/') >= 0) {
      return null;
    }
    try (InputStream in = classes.getInputStream(entry)) {
      return in.readNBytes((int) entry.getSize());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The APK's file of this name, or null. */
  URL resource(String name) {
    if (apk.getEntry(name) == null) {
      return null;
    }
    try {
      return new URL("jar", "", -1, "file:" + apkPath + "!/" + name, new Resources());
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The JDK's own handler would open the APK again for each file, and check its signature. */
  private final class Resources extends URLStreamHandler {
    @Override
    protected URLConnection openConnection(URL location) {
      return new URLConnection(location) {
        @Override
        public void connect() {
          connected = true;
        }

        @Override
        public InputStream getInputStream() throws IOException {
          String file = url.getFile();
          ZipEntry entry = apk.getEntry(file.substring(file.lastIndexOf("!/") + 2));
          if (entry == null) {
            throw new FileNotFoundException(file);
          }
          return apk.getInputStream(entry);
        }
      };
    }
  }

  boolean isApk(Path file) {
    try {
      return Files.mismatch(file, apkPath) < 0;
    } catch (IOException unreadable) {
      return false;
    }
  }

  List<String> classNames() {
    return classes.stream()
        .map(ZipEntry::getName)
        .filter(name -> !name.startsWith("kea/"))
        .map(name -> name.substring(0, name.lastIndexOf('.')).replace('/', '.'))
        .toList();
  }

  boolean hasLibrary(String fileName) {
    return apk.stream()
        .map(ZipEntry::getName)
        .anyMatch(name -> name.startsWith("lib/") && name.endsWith("/" + fileName));
  }
}
