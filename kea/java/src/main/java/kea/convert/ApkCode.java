package kea.convert;

import com.googlecode.d2j.node.DexClassNode;
import com.googlecode.d2j.node.DexFileNode;
import com.googlecode.d2j.reader.DexFileReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Reads the classes of an APK's dex files. */
final class ApkCode {
  static final int MOST_MEGABYTES = 256;

  private record Place(byte[] dex, int index) {}

  private final Map<String, DexClassNode> outlines = new TreeMap<>();
  private final Map<String, Place> places = new HashMap<>();

  ApkCode(Path apk) throws Refusal {
    List<byte[]> files = dexFiles(apk);
    if (files.isEmpty()) {
      throw new Refusal("the APK has no classes.dex");
    }
    try {
      files.forEach(this::outline);
    } catch (RuntimeException e) {
      throw new Refusal("the APK's dex code is damaged: " + e);
    }
  }

  /** The classes without their code, by internal name. */
  Map<String, DexClassNode> outlines() {
    return outlines;
  }

  /** A class with its code, which for a whole app would take gigabytes. Any thread may ask. */
  DexClassNode read(String name) {
    Place place = places.get(name);
    return parse(new DexFileReader(place.dex), place.index, 0);
  }

  static String internalName(String descriptor) {
    return descriptor.substring(1, descriptor.length() - 1);
  }

  /** As on a phone, the first dex file that has a class wins. */
  private void outline(byte[] dex) {
    DexFileReader reader = new DexFileReader(dex);
    for (int i = 0; i < reader.getClassSize(); i++) {
      DexClassNode node = parse(reader, i, DexFileReader.SKIP_CODE);
      outlines.putIfAbsent(internalName(node.className), node);
      places.putIfAbsent(internalName(node.className), new Place(dex, i));
    }
  }

  private static DexClassNode parse(DexFileReader reader, int index, int options) {
    DexFileNode file = new DexFileNode();
    reader.accept(file, index, options | DexFileReader.DONT_SANITIZE_NAMES);
    return file.clzs.get(0);
  }

  private static List<byte[]> dexFiles(Path apk) throws Refusal {
    List<byte[]> files = new ArrayList<>();
    int room = MOST_MEGABYTES << 20;
    try (ZipFile zip = new ZipFile(apk.toFile())) {
      ZipEntry entry = zip.getEntry("classes.dex");
      for (; entry != null; entry = zip.getEntry("classes" + (files.size() + 1) + ".dex")) {
        try (InputStream in = zip.getInputStream(entry)) {
          byte[] dex = in.readNBytes(room);
          if (in.read() >= 0) {
            throw new Refusal("the APK's code unpacks to more than " + MOST_MEGABYTES + " MB");
          }
          room -= dex.length;
          files.add(dex);
        }
      }
    } catch (IOException e) {
      throw new Refusal("the APK cannot be read, and may be truncated: " + e.getMessage());
    }
    return files;
  }
}
