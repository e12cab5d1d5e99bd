package kea.jvm.runtime;

import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** Loads one process's classes, and shows it no more of the class path than a phone has. */
final class AppClassLoader extends ClassLoader {
  static final String NAME = "apk";

  static {
    registerAsParallelCapable();
  }

  private final AppArchives archives;

  AppClassLoader(AppArchives archives) {
    super(NAME, AppClassLoader.class.getClassLoader());
    this.archives = archives;
  }

  /** Whether the object is of one of an app's classes. */
  static boolean made(Object object) {
    return object != null && object.getClass().getClassLoader() instanceof AppClassLoader;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> found = findLoadedClass(name);
      if (found == null && PhoneClasses.isBoot(name)) {
        found = fromClassPath(name);
      }
      if (found == null && !name.startsWith("java.")) {
        byte[] bytes = archives.classBytes(name);
        found = bytes == null ? null : defineClass(name, bytes, 0, bytes.length);
      }
      if (found == null && PhoneClasses.isOptionalLibrary(name)) {
        found = fromClassPath(name);
      }
      if (found == null) {
        throw new ClassNotFoundException(name);
      }
      return found;
    }
  }

  @Override
  public URL getResource(String name) {
    return archives.resource(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) {
    URL url = getResource(name);
    return Collections.enumeration(url == null ? List.of() : List.of(url));
  }

  private Class<?> fromClassPath(String name) {
    try {
      return getParent().loadClass(name);
    } catch (ClassNotFoundException e) {
      return null;
    }
  }
}
