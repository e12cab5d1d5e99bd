package kea.jvm.runtime;

import java.io.File;
import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The JVM's sockets. An interrupt does not wake a thread that waits on one, nor free its port. */
final class Sockets {
  private static final int BOTH_WAYS = 2;

  private Sockets() {}

  /** Names that are unique to the sockets now open. */
  static Set<String> list() {
    return descriptors().keySet();
  }

  /** Shuts down but does not close, since each descriptor still has an owner that will. */
  static void shutDownAllBut(Set<String> kept) {
    Map<String, Integer> sockets = descriptors();
    sockets.keySet().removeAll(kept);
    sockets.values().forEach(Sockets::shutDown);
  }

  private static Map<String, Integer> descriptors() {
    Map<String, Integer> sockets = new HashMap<>();
    for (File link : new File("/proc/self/fd").listFiles()) {
      try {
        String target = Files.readSymbolicLink(link.toPath()).toString();
        if (target.startsWith("socket:")) {
          sockets.put(target, Integer.valueOf(link.getName()));
        }
      } catch (IOException closed) {
        // It was closed after the listing.
      }
    }
    return sockets;
  }

  private static void shutDown(int number) {
    FileDescriptor descriptor = new FileDescriptor();
    Internals.set(Internals.field(FileDescriptor.class, "fd"), descriptor, number);
    try {
      Method shutdown =
          Class.forName("sun.nio.ch.Net")
              .getDeclaredMethod("shutdown", FileDescriptor.class, int.class);
      shutdown.setAccessible(true);
      shutdown.invoke(null, descriptor, BOTH_WAYS);
    } catch (InvocationTargetException closed) {
      // It was closed after the listing.
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JDK cannot shut down a descriptor", e);
    }
  }
}
