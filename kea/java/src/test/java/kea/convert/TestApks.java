package kea.convert;

import com.android.tools.r8.CompilationFailedException;
import com.android.tools.r8.CompilationMode;
import com.android.tools.r8.D8;
import com.android.tools.r8.D8Command;
import com.android.tools.r8.Diagnostic;
import com.android.tools.r8.DiagnosticsHandler;
import com.android.tools.r8.OutputMode;
import com.android.tools.r8.origin.Origin;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Builds just enough of an APK to convert. */
public final class TestApks {
  private TestApks() {}

  public static byte[] dex(Collection<byte[]> classes, Path scratch)
      throws IOException, CompilationFailedException {
    Path folder = Files.createTempDirectory(scratch, "dex");
    DiagnosticsHandler errorsOnly =
        new DiagnosticsHandler() {
          @Override
          public void warning(Diagnostic warning) {
            // D8 is given no library, and says so of each class that it misses.
          }
        };
    D8Command.Builder command =
        D8Command.builder(errorsOnly)
            .setMinApiLevel(34)
            .setMode(CompilationMode.RELEASE)
            .setOutput(folder, OutputMode.DexIndexed);
    classes.forEach(bytes -> command.addClassProgramData(bytes, Origin.unknown()));
    D8.run(command.build());
    return Files.readAllBytes(folder.resolve("classes.dex"));
  }

  public static Path zip(Path file, Map<String, byte[]> entries) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (var entry : entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue());
      }
    }
    return file;
  }

  public static byte[] text(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
