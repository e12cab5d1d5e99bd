package kea.jvm.runtime.libcore;

import java.io.File;
import java.util.Collections;
import java.util.Enumeration;
import kea.jvm.runtime.AppProcess;
import kea.jvm.runtime.Unsupported;

/** Takes the name of {@code DexFile}, by which older ORMs list the classes of their own APK. */
public final class OwnDexFile {
  private final String path;

  public OwnDexFile(String path) {
    if (!AppProcess.current().isOwnApk(new File(path).toPath())) {
      Unsupported.need("dex code loaded at run time");
    }
    this.path = path;
  }

  public OwnDexFile(File file) {
    this(file.getPath());
  }

  public static OwnDexFile loadDex(String path, String optimized, int flags) {
    return new OwnDexFile(path);
  }

  public String getName() {
    return path;
  }

  public Enumeration<String> entries() {
    return Collections.enumeration(AppProcess.current().classNames());
  }

  public Class<?> loadClass(String name, ClassLoader loader) {
    try {
      return AppProcess.current().classLoader().loadClass(name.replace('/', '.'));
    } catch (ClassNotFoundException e) {
      return null;
    }
  }

  public void close() {
    // The archives stay open for the next process.
  }
}
