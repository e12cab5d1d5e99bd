package kea.jvm.runtime;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The JVM's threads as Linux sees them. A woken thread is runnable there before its waker goes on,
 * while Java calls it waiting until it has been given a processor.
 */
final class KernelTasks {
  /** This one stays watched: it wakes the others after a pause. */
  private static final String VM_THREAD = "VM Thread";

  /** Finalizers and cleaners are not among them: they take locks that the app may wait for. */
  private static final Pattern HOUSEKEEPERS =
      Pattern.compile(
          "C[12] Compiler.*|GC Thread.*|G1 .*|VM Periodic.*|Service Thread|Sweeper thread"
              + "|Monitor Deflati.*|Signal Dispatch.*|Notification Th.*"
              + "|Attach Listener|StringDedup.*|JFR .*");

  /** The kernel keeps no more of a thread's name. */
  private static final int NAME_LENGTH = 15;

  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final ThreadLocal<String> OWN_ID = ThreadLocal.withInitial(KernelTasks::ownId);

  private final Map<String, RandomAccessFile> watched = new HashMap<>();
  private final Set<String> ignored = new HashSet<>();
  private final byte[] buffer = new byte[64];
  private long startedWhenListed = -1;

  /**
   * Whether a task but the caller can run. With {@code only}, tasks of other names do not count.
   */
  boolean anyRunnable(Thread only) {
    long started = THREADS.getTotalStartedThreadCount();
    if (started != startedWhenListed) {
      startedWhenListed = started;
      watchNewTasks();
    }
    String caller = OWN_ID.get();
    for (var tasks = watched.entrySet().iterator(); tasks.hasNext(); ) {
      var task = tasks.next();
      if (task.getKey().equals(caller)) {
        continue;
      }
      String stat = read(task.getValue());
      int nameEnd = stat.lastIndexOf(')');
      if (nameEnd < 0) {
        close(task.getValue());
        tasks.remove();
      } else if ("RD".indexOf(stat.charAt(nameEnd + 2)) >= 0 && counts(name(stat), only)) {
        return true;
      }
    }
    return false;
  }

  private static boolean counts(String task, Thread only) {
    if (only == null || task.equals(VM_THREAD)) {
      return !HOUSEKEEPERS.matcher(task).matches();
    }
    String name = only.getName();
    return task.equals(name.substring(0, Math.min(name.length(), NAME_LENGTH)));
  }

  private void watchNewTasks() {
    Set<String> ids = Set.of(new File("/proc/self/task").list());
    ignored.retainAll(ids);
    for (String id : ids) {
      if (watched.containsKey(id) || ignored.contains(id)) {
        continue;
      }
      try {
        RandomAccessFile file = new RandomAccessFile("/proc/self/task/" + id + "/stat", "r");
        if (HOUSEKEEPERS.matcher(name(read(file))).matches()) {
          close(file);
          ignored.add(id);
        } else {
          watched.put(id, file);
        }
      } catch (IOException ended) {
        // It ended after the listing.
      }
    }
  }

  /** The start of a task's stat, {@code id (name) state}, or nothing if the task has ended. */
  private String read(RandomAccessFile stat) {
    try {
      stat.seek(0);
      return new String(buffer, 0, Math.max(stat.read(buffer), 0), StandardCharsets.ISO_8859_1);
    } catch (IOException ended) {
      return "";
    }
  }

  private static String name(String stat) {
    return stat.isEmpty() ? "" : stat.substring(stat.indexOf('(') + 1, stat.lastIndexOf(')'));
  }

  private static void close(RandomAccessFile file) {
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String ownId() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName().toString();
    } catch (IOException e) {
      throw new UncheckedIOException("the device needs Linux's /proc", e);
    }
  }
}
