package kea.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.android.tools.r8.CompilationFailedException;
import com.android.tools.r8.CompilationMode;
import com.android.tools.r8.D8;
import com.android.tools.r8.D8Command;
import com.android.tools.r8.OutputMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Builds the agent from its sources. */
final class AgentBuild {
  static final int OLDEST_API = 23;

  private static final List<String> PACKAGES = List.of("agent", "tree", "wire");

  private AgentBuild() {}

  /** The jar of the framework that the module itself is compiled against, which is API 34's. */
  static Path ownFramework() {
    return Stream.of(System.getProperty("java.class.path").split(":"))
        .filter(jar -> jar.contains("android-all-instrumented"))
        .map(Path::of)
        .findFirst()
        .orElseThrow();
  }

  /** With no line numbers, so that a comment does not change the dex. */
  static List<Path> compile(Path folder) throws IOException {
    List<String> arguments = new ArrayList<>();
    arguments.addAll(List.of("--release", "8", "-g:none", "-proc:none", "-nowarn"));
    arguments.addAll(List.of("-encoding", "UTF-8", "-d", folder.toString()));
    arguments.addAll(List.of("-cp", System.getProperty("java.class.path")));
    for (String name : PACKAGES) {
      filesUnder(Path.of("src/main/java/kea", name)).forEach(it -> arguments.add(it.toString()));
    }
    String[] words = arguments.toArray(String[]::new);
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, words));
    return filesUnder(folder);
  }

  static byte[] dex(List<Path> classes, Path folder)
      throws CompilationFailedException, IOException {
    // The agent has no lambda or default method, so the dex calls just what the classes call.
    D8.run(
        D8Command.builder()
            .addProgramFiles(classes)
            .setDisableDesugaring(true)
            .setMinApiLevel(OLDEST_API)
            .setMode(CompilationMode.RELEASE)
            .setOutput(folder, OutputMode.DexIndexed)
            .build());
    return Files.readAllBytes(folder.resolve("classes.dex"));
  }

  private static List<Path> filesUnder(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
