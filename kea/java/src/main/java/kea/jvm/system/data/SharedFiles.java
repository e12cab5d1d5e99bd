package kea.jvm.system.data;

import android.content.ContentResolver;
import android.os.FileUtils;
import android.os.ParcelFileDescriptor;
import android.provider.DocumentsContract;
import android.webkit.MimeTypeMap;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import kea.jvm.process.Blame;
import kea.jvm.process.Layout;

/** The files of the shared storage, as the system's apps see them. */
public final class SharedFiles {
  private SharedFiles() {}

  public static File at(String relativePath) {
    return new File(Layout.SHARED_STORAGE.toFile(), relativePath);
  }

  static String pathOf(File file) {
    return Layout.SHARED_STORAGE.relativize(file.toPath()).toString();
  }

  /** Files and folders by name, but for hidden ones and the apps' own. */
  public static List<File> all() {
    return below(at("")).toList();
  }

  private static Stream<File> below(File folder) {
    return children(folder).stream()
        .filter(file -> !file.getName().startsWith(".") && !file.equals(at("Android")))
        .flatMap(file -> Stream.concat(Stream.of(file), below(file)));
  }

  static List<File> children(File folder) {
    return Stream.ofNullable(folder.listFiles()).flatMap(Stream::of).sorted().toList();
  }

  public static String typeOf(File file) {
    if (file.isDirectory()) {
      return DocumentsContract.Document.MIME_TYPE_DIR;
    }
    String extension = file.getName().substring(file.getName().lastIndexOf('.') + 1);
    String type =
        MimeTypeMap.getSingleton().getMimeTypeFromExtension(extension.toLowerCase(Locale.ROOT));
    return type == null ? ContentResolver.MIME_TYPE_DEFAULT : type;
  }

  /** Makes an empty file or a folder, under a name that is free and suits the type. */
  public static File create(File folder, String type, String name) throws FileNotFoundException {
    String valid = FileUtils.buildValidFatFilename(name);
    File file =
        type == null
            ? FileUtils.buildUniqueFile(folder, valid)
            : FileUtils.buildUniqueFile(folder, type, valid);
    folder.mkdirs();
    try {
      if (DocumentsContract.Document.MIME_TYPE_DIR.equals(type)) {
        Files.createDirectory(file.toPath());
      } else {
        Files.createFile(file.toPath());
      }
    } catch (IOException e) {
      throw new FileNotFoundException("Failed to create " + file);
    }
    return file;
  }

  static ParcelFileDescriptor open(File file, String mode) throws FileNotFoundException {
    if (!file.isFile()) {
      throw Blame.onApp(
          new FileNotFoundException(file + ": open failed: ENOENT (No such file or directory)"));
    }
    return ParcelFileDescriptor.open(file, ParcelFileDescriptor.parseMode(mode));
  }
}
