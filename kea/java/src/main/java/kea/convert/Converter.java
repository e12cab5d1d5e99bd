package kea.convert;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Turns an APK's dex code into a jar that an {@code AppProcess} can run. */
public final class Converter {
  private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  private Converter() {}

  /**
   * Writes {@code jar} whole or not at all.
   *
   * @param ownPackages those whose classes get probes
   * @return a line for each method that did not convert, and is unsupported if called
   */
  public static List<String> convert(Path apk, Path jar, String... ownPackages)
      throws Refusal, IOException {
    ApkCode code = new ApkCode(apk);
    Queue<String> warnings = new ConcurrentLinkedQueue<>();
    Probing probing = new Probing(List.of(ownPackages));
    ClassConverter converter = new ClassConverter(code.outlines(), probing, warnings::add);
    Map<String, byte[]> classes = new ConcurrentSkipListMap<>();
    ForkJoinPool pool = new ForkJoinPool();
    try {
      Consumer<String> convert = name -> classes.put(name, converter.convert(code.read(name)));
      Set<String> names = code.outlines().keySet();
      var libraries =
          names.stream()
              .filter(name -> !probing.covers(name))
              .map(name -> pool.submit(() -> convert.accept(name)))
              .toList();
      names.stream().filter(probing::covers).forEach(convert);
      libraries.forEach(task -> task.join());
    } finally {
      pool.shutdownNow();
    }
    converter.placeholders().forEach(name -> classes.put(name, ClassConverter.placeholder(name)));
    write(classes, probing.table(), jar);
    return warnings.stream().sorted().toList();
  }

  private static void write(Map<String, byte[]> classes, String probes, Path jar)
      throws IOException {
    Path partial = jar.resolveSibling(jar.getFileName() + "." + UUID.randomUUID() + ".part");
    try {
      try (var zip =
          new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)))) {
        for (var entry : classes.entrySet()) {
          zip.putNextEntry(stored(entry.getKey() + ".class", entry.getValue()));
          zip.write(entry.getValue());
        }
        byte[] table = probes.getBytes(StandardCharsets.UTF_8);
        zip.putNextEntry(stored("kea/probes.tsv", table));
        zip.write(table);
      }
      Files.move(partial, jar, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private static ZipEntry stored(String name, byte[] bytes) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    ZipEntry entry = new ZipEntry(name);
    entry.setMethod(ZipEntry.STORED);
    entry.setSize(bytes.length);
    entry.setCrc(checksum.getValue());
    entry.setTimeLocal(ENTRY_TIME);
    return entry;
  }
}
