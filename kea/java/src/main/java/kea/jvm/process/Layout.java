package kea.jvm.process;

import java.nio.file.Path;

/** Where things are inside the sandbox. */
public final class Layout {
  public static final Path LIBRARIES = Path.of("/kea/lib");
  public static final Path CLASSES = Path.of("/kea/classes");
  public static final Path RUNNER = Path.of("/kea/runner");
  public static final Path FRAMEWORK_RESOURCES = RUNNER.resolve("framework-res.apk");
  public static final Path APK = Path.of("/app/base.apk");
  public static final Path APP_CLASSES = Path.of("/app/classes.jar");
  public static final Path DATA = Path.of("/data");
  public static final Path SHARED_STORAGE = Path.of("/storage/emulated/0");
  public static final Path SAVED_FILES = Path.of("/tmp/kea-saved");

  private Layout() {}
}
