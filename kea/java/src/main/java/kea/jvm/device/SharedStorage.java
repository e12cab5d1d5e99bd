package kea.jvm.device;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import kea.jvm.runtime.Clock;
import kea.jvm.system.data.MediaIndex;
import kea.jvm.system.data.SharedFiles;
import org.json.JSONException;

/** The files that kea puts in shared storage and takes out, by the rules of a phone. */
final class SharedStorage {
  private static final long MOST_READ_BYTES = 8 << 20;

  private final MediaIndex media;
  private final Set<File> files = new HashSet<>();

  /** The innermost first. */
  private final Deque<File> folders = new ArrayDeque<>();

  SharedStorage(MediaIndex media) {
    this.media = media;
  }

  void inherit(SharedStorage saved) {
    files.addAll(saved.files);
    folders.addAll(saved.folders);
  }

  void put(String path, byte[] contents) throws JSONException {
    File file = SharedFiles.at(path);
    if (file.exists() && !files.contains(file)) {
      throw new JSONException(path + " is there already, and kea replaces only its own files");
    }
    try {
      makeFolder(file.getParentFile());
      Files.write(file.toPath(), contents);
    } catch (IOException e) {
      throw new JSONException("cannot write " + path + ": " + e);
    }
    file.setLastModified(Clock.currentTimeMillis());
    files.add(file);
    media.addOwnerless(file);
  }

  private void makeFolder(File folder) throws IOException {
    if (!folder.exists()) {
      makeFolder(folder.getParentFile());
      Files.createDirectory(folder.toPath());
      folders.push(folder);
    }
  }

  /** A folder stays if the app has put something in it. */
  void takeBack() {
    Stream.concat(files.stream(), folders.stream()).forEach(File::delete);
    files.clear();
    folders.clear();
  }

  /** The file in Base64, or nothing if there is none. */
  static List<String> read(String path) throws JSONException {
    Path file = SharedFiles.at(path).toPath();
    try {
      if (!Files.isRegularFile(file)) {
        return List.of();
      }
      if (Files.size(file) > MOST_READ_BYTES) {
        throw new JSONException(path + " is over 8 MiB, which is the most that kea reads");
      }
      return List.of(Base64.getEncoder().encodeToString(Files.readAllBytes(file)));
    } catch (IOException e) {
      throw new JSONException("cannot read " + path + ": " + e);
    }
  }

  static List<String> list(String folder) {
    return Stream.ofNullable(SharedFiles.at(folder).list()).flatMap(Stream::of).toList();
  }
}
