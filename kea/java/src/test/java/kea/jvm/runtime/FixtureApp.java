package kea.jvm.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import kea.convert.Converter;
import kea.convert.TestApks;
import kea.fixture.Dropped;
import kea.fixture.Platform;

/** A process of an app made of {@code kea.fixture}, and a hand to move its clock. */
public final class FixtureApp implements AutoCloseable {
  /** What a call answers if the process exits. */
  public static final String EXITED = "exited";

  /** Only a broken test waits this long. */
  static final long PATIENCE_MS = 60_000;

  private static Path builtApk;

  final AppProcess process;
  private volatile CompletableFuture<Object> outcome;

  public FixtureApp(long seed) throws Exception {
    this(fixtureApk(), seed);
  }

  /** Runs an APK that has been converted to the jar beside it. */
  public FixtureApp(Path apk, long seed) {
    Clock.reset();
    process =
        AppProcess.start(
            jarOf(apk),
            apk,
            seed,
            error -> outcome.complete(error),
            () -> outcome.complete(EXITED));
  }

  public static Path jarOf(Path apk) {
    return apk.resolveSibling(apk.getFileName() + ".jar");
  }

  public Object call(Class<?> type, String method) {
    return call(type.getName(), method);
  }

  /** What a static method returns or throws on the main thread, or what the process dies of. */
  public Object call(String type, String method) {
    outcome = new CompletableFuture<>();
    process.newMainThread(() -> outcome.complete(invoke(type, method))).start();
    while (true) {
      assertTrue(process.awaitQuiet(PATIENCE_MS) || outcome.isDone(), "the app stayed busy");
      if (outcome.isDone()) {
        return outcome.join();
      }
      assertTrue(Clock.nextDue() < Long.MAX_VALUE, "the app waits for nothing");
      Clock.advanceTo(Clock.nextDue());
    }
  }

  Object invoke(String type, String method) {
    try {
      return process.classLoader().loadClass(type).getMethod(method).invoke(null);
    } catch (InvocationTargetException e) {
      return e.getCause();
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public void close() {
    assertTrue(process.kill(), "a thread would not end");
  }

  private static synchronized Path fixtureApk() throws Exception {
    if (builtApk == null) {
      Path folder = Path.of(Dropped.class.getResource("Dropped.class").toURI()).getParent();
      List<byte[]> classes = new ArrayList<>();
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.filter(f -> !f.endsWith("Dropped.class")).toList()) {
          classes.add(Files.readAllBytes(file));
        }
      }
      Path scratch = Files.createDirectories(folder.resolve("../../../fixture-app").normalize());
      Path apk =
          TestApks.zip(
              scratch.resolve("fixture.apk"),
              Map.of(
                  "classes.dex", TestApks.dex(classes, scratch),
                  "note.txt", TestApks.text("noted"),
                  "lib/arm64-v8a/libshipped.so", new byte[0],
                  "META-INF/services/java.util.function.Supplier",
                      TestApks.text(Platform.Service.class.getName())));
      assertEquals(List.of(), Converter.convert(apk, jarOf(apk)));
      builtApk = apk;
    }
    return builtApk;
  }
}
