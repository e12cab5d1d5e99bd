package kea.convert;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ForkJoinPool;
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
   * @return a line for each method that did not convert, and is unsupported if called
   */
  public static List<String> convert(Path apk, Path jar) throws Refusal, IOException {
    ApkCode code = new ApkCode(apk);
    Queue<String> warnings = new ConcurrentLinkedQueue<>();
    ClassConverter converter = new ClassConverter(code.outlines(), warnings::add);
    Map<String, byte[]> classes = new ConcurrentSkipListMap<>();
    ForkJoinPool pool = new ForkJoinPool();
    try {
      code.outlines().keySet().stream()
          .map(name -> pool.submit(() -> classes.put(name, converter.convert(code.read(name)))))
          .toList()
          .forEach(task -> task.join());
    } finally {
      pool.shutdownNow();
    }
    converter.placeholders().forEach(name -> classes.put(name, ClassConverter.placeholder(name)));
    write(classes, jar);
    return warnings.stream().sorted().toList();
  }

  private static void write(Map<String, byte[]> classes, Path jar) throws IOException {
    Path partial = jar.resolveSibling(jar.getFileName() + "." + UUID.randomUUID() + ".part");
    try {
      try (var zip =
          new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)))) {
        for (var entry : classes.entrySet()) {
          zip.putNextEntry(stored(entry.getKey() + ".class", entry.getValue()));
          zip.write(entry.getValue());
        }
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
