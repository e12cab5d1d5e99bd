package kea.jvm.link;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.tree.ClassNode;
import org.robolectric.internal.bytecode.ClassDetails;
import org.robolectric.internal.bytecode.ClassInstrumentor;
import org.robolectric.internal.bytecode.ClassNodeProvider;
import org.robolectric.internal.bytecode.InstrumentationConfiguration;

/** Makes the jars that the runner runs on, from Android's framework, Robolectric and kea. */
public final class Linker {
  /** What no app's process loads. */
  private static final Pattern UNUSED =
      Pattern.compile(
          """
          (java|res|assets|META-INF)/.* | resources.arsc | AndroidManifest.xml | .*/
          | com/android/(server|car|ims/rcs|phone|internal/telephony/(?!util)\\w+)/.*
          | android/(car|hardware/(radio/\\w+|wifi|tv|audio|gnss|broadcastradio))/.*
          """,
          Pattern.COMMENTS);

  private final ZipFile android;
  private final Shadows shadows;

  public Linker(ZipFile android) {
    RobolectricSetup.apply();
    this.android = android;
    shadows = new Shadows();
  }

  /** The framework with Robolectric's shadows, and none of kea's patches. */
  public void writeFramework(ZipFile robolectric, Path jar) throws IOException {
    Patches none = new Patches();
    try (Archive out = new Archive(jar)) {
      android.stream()
          .map(ZipEntry::getName)
          .filter(UNUSED.asMatchPredicate().negate())
          .toList()
          .parallelStream()
          .forEach(name -> out.add(name, link(name, none)));
      for (String name : robolectric.stream().map(ZipEntry::getName).toList()) {
        byte[] bytes = Archive.read(robolectric, name);
        if (name.endsWith(".class")) {
          ClassNode shadow = Bytecode.read(bytes);
          Shadows.open(shadow);
          bytes = Bytecode.write(shadow);
        }
        out.add(name, bytes);
      }
    }
  }

  /** kea's own classes and the framework's that they patch, to go first on the class path. */
  public void writeDevice(Path classes, Path jar) throws IOException {
    Patches patches = new Patches();
    try (Archive out = new Archive(jar)) {
      for (Map.Entry<String, byte[]> file : readAll(classes).entrySet()) {
        byte[] bytes = file.getValue();
        if (file.getKey().startsWith("kea/jvm/patch/")) {
          ClassNode type = Bytecode.read(bytes);
          patches.add(type);
          type.access = Bytecode.asPublic(type.access);
          bytes = Bytecode.write(type);
        }
        out.add(file.getKey(), bytes);
      }
      for (String target : patches.targets()) {
        out.add(target + ".class", link(target + ".class", patches));
      }
    }
    List<String> unused = patches.unused();
    if (!unused.isEmpty()) {
      throw new IllegalStateException("these patches match no method of the framework: " + unused);
    }
  }

  private byte[] link(String name, Patches patches) {
    try {
      byte[] bytes = Archive.read(android, name);
      if (!name.endsWith(".class")) {
        return bytes;
      }
      if (shadows.has(name.replace(".class", ""))) {
        bytes = instrumented(bytes);
      }
      return ClassLinker.link(bytes, patches, shadows);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Robolectric leaves a few classes to be given their stubs as they are loaded. */
  private byte[] instrumented(byte[] bytes) {
    ClassDetails details = new ClassDetails(bytes);
    if (details.isInstrumented()) {
      return bytes;
    }
    ClassNodeProvider classes =
        new ClassNodeProvider() {
          @Override
          protected byte[] getClassBytes(String name) throws ClassNotFoundException {
            try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
              return in.readAllBytes();
            } catch (IOException e) {
              throw new ClassNotFoundException(name, e);
            }
          }
        };
    return new ClassInstrumentor()
        .instrument(details, InstrumentationConfiguration.newBuilder().build(), classes);
  }

  private static Map<String, byte[]> readAll(Path folder) throws IOException {
    Map<String, byte[]> files = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.filter(Files::isRegularFile).toList()) {
        files.put(folder.relativize(path).toString(), Files.readAllBytes(path));
      }
    }
    return files;
  }
}
