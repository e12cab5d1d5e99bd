package kea.jvm.runtime.libcore;

import java.io.File;
import java.io.IOException;
import java.util.List;
import kea.jvm.runtime.AppProcess;
import kea.jvm.runtime.Replaces;
import kea.jvm.runtime.Unsupported;

/** Libraries and programs in machine code. Loading a library succeeds; only its use does not. */
public final class NativeCode {
  private NativeCode() {}

  @Replaces(System.class)
  public static void loadLibrary(String name) {
    requireShipped("lib" + name + ".so");
  }

  @Replaces(Runtime.class)
  public static void loadLibrary(Runtime runtime, String name) {
    loadLibrary(name);
  }

  @Replaces(System.class)
  public static void load(String path) {
    File file = new File(path);
    if (!file.isFile()) {
      requireShipped(file.getName());
    }
  }

  @Replaces(Runtime.class)
  public static void load(Runtime runtime, String path) {
    load(path);
  }

  @Replaces(Runtime.class)
  public static Process exec(Runtime runtime, String line) throws IOException {
    return run(List.of(line.trim().split("\\s+")));
  }

  @Replaces(Runtime.class)
  public static Process exec(Runtime runtime, String line, String[] env) throws IOException {
    return exec(runtime, line);
  }

  @Replaces(Runtime.class)
  public static Process exec(Runtime runtime, String line, String[] env, File folder)
      throws IOException {
    return exec(runtime, line);
  }

  @Replaces(Runtime.class)
  public static Process exec(Runtime runtime, String[] words) throws IOException {
    return run(List.of(words));
  }

  @Replaces(Runtime.class)
  public static Process exec(Runtime runtime, String[] words, String[] env) throws IOException {
    return run(List.of(words));
  }

  @Replaces(Runtime.class)
  public static Process exec(Runtime runtime, String[] words, String[] env, File folder)
      throws IOException {
    return run(List.of(words));
  }

  @Replaces(ProcessBuilder.class)
  public static Process start(ProcessBuilder builder) throws IOException {
    return run(builder.command());
  }

  private static Process run(List<String> words) throws IOException {
    String program = words.get(0);
    // A phone that is not rooted has neither.
    if (new File(program).getName().equals("su") || program.startsWith("/system/xbin/")) {
      throw new IOException(
          "Cannot run program \"" + program + "\": error=2, No such file or directory");
    }
    throw Unsupported.report("the program " + program);
  }

  private static void requireShipped(String fileName) {
    if (!AppProcess.current().shipsLibrary(fileName)) {
      throw new UnsatisfiedLinkError("dlopen failed: library \"" + fileName + "\" not found");
    }
  }
}
