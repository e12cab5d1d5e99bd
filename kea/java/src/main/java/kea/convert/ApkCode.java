package kea.convert;

import com.googlecode.d2j.node.DexClassNode;
import com.googlecode.d2j.node.DexFileNode;
import com.googlecode.d2j.reader.DexFileReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Reads the classes of an APK's dex files. */
final class ApkCode {
  static final int MOST_MEGABYTES = 256;

  private ApkCode() {}

  /** By internal name. As on a phone, the first dex file that has a class wins. */
  static Map<String, DexClassNode> read(Path apk) throws Refusal {
    List<byte[]> files = dexFiles(apk);
    if (files.isEmpty()) {
      throw new Refusal("the APK has no classes.dex");
    }
    Map<String, DexClassNode> classes = new TreeMap<>();
    try {
      for (DexFileNode file : files.parallelStream().map(ApkCode::parse).toList()) {
        file.clzs.forEach(node -> classes.putIfAbsent(internalName(node.className), node));
      }
    } catch (RuntimeException e) {
      throw new Refusal("the APK's dex code is damaged: " + e);
    }
    return classes;
  }

  static String internalName(String descriptor) {
    return descriptor.substring(1, descriptor.length() - 1);
  }

  private static DexFileNode parse(byte[] dex) {
    DexFileNode file = new DexFileNode();
    new DexFileReader(dex).accept(file, DexFileReader.DONT_SANITIZE_NAMES);
    return file;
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
