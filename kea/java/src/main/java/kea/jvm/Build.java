package kea.jvm;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import kea.jvm.link.Archive;
import kea.jvm.link.Linker;
import kea.jvm.process.Layout;

/** Prepares the runner's folder, once for each version of kea. */
public final class Build {
  private static final Path FRAMEWORK = Layout.RUNNER.resolve("framework.jar");
  private static final Path DEVICE = Layout.RUNNER.resolve("device.jar");
  private static final Pattern RESOURCES =
      Pattern.compile("(res|assets)/.*[^/]|resources.arsc|AndroidManifest.xml");
  private static final Pattern NATIVE_FILES =
      Pattern.compile("(fonts|icu|hyphen-data|native/linux/x86_64)/.*[^/]");
  private static final Pattern NOT_RUN =
      Pattern.compile("(android-all|shadows-framework|nativeruntime-dist|dex-|d2j-).*");

  private Build() {}

  public static void main(String[] args) throws IOException {
    try (ZipFile android = open("android-all-instrumented-*");
        ZipFile shadows = open("shadows-framework-*");
        ZipFile natives = open("nativeruntime-dist-*")) {
      Linker linker = new Linker(android);
      // A contributor who changes only the model builds again in seconds.
      if (!Files.exists(FRAMEWORK)) {
        writeResources(android);
        unpackNativeFiles(natives);
        linker.writeFramework(shadows, FRAMEWORK);
      }
      linker.writeDevice(Layout.CLASSES, DEVICE);
    }
    Files.write(Layout.RUNNER.resolve("java.args"), javaArguments());
  }

  private static ZipFile open(String glob) throws IOException {
    try (DirectoryStream<Path> jars = Files.newDirectoryStream(Layout.LIBRARIES, glob)) {
      return new ZipFile(jars.iterator().next().toFile());
    }
  }

  private static List<String> entries(ZipFile zip, Pattern pattern) {
    return zip.stream().map(ZipEntry::getName).filter(pattern.asMatchPredicate()).toList();
  }

  private static void writeResources(ZipFile android) throws IOException {
    try (Archive out = new Archive(Layout.FRAMEWORK_RESOURCES)) {
      for (String name : entries(android, RESOURCES)) {
        out.add(name, Archive.read(android, name));
      }
    }
  }

  private static void unpackNativeFiles(ZipFile natives) throws IOException {
    for (String name : entries(natives, NATIVE_FILES)) {
      Path file = Layout.RUNNER.resolve(name);
      Files.createDirectories(file.getParent());
      Files.write(file, Archive.read(natives, name));
    }
  }

  private static List<String> javaArguments() throws IOException {
    List<String> classPath = new ArrayList<>(List.of(DEVICE.toString(), FRAMEWORK.toString()));
    try (Stream<Path> jars = Files.list(Layout.LIBRARIES)) {
      jars.filter(jar -> !NOT_RUN.matcher(jar.getFileName().toString()).matches())
          .sorted()
          .forEach(jar -> classPath.add(jar.toString()));
    }
    return List.of(text("runner.args"), text("app.args"), "-cp " + String.join(":", classPath));
  }

  private static String text(String resource) throws IOException {
    try (InputStream in = Build.class.getResourceAsStream(resource)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
