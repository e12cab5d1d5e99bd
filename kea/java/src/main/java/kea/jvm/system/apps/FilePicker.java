package kea.jvm.system.apps;

import android.app.Activity;
import android.content.ClipData;
import android.content.ClipDescription;
import android.content.ContentResolver;
import android.content.Intent;
import android.os.Environment;
import android.provider.MediaStore;
import java.io.File;
import java.io.FileNotFoundException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import kea.jvm.system.data.Documents;
import kea.jvm.system.data.MediaIndex;
import kea.jvm.system.data.SharedFiles;
import kea.jvm.system.page.Page;
import kea.jvm.system.page.StandIn;

/** Picks from the shared storage, in one flat list. It serves as the photo picker too. */
final class FilePicker implements StandIn {
  private static final int MOST_ROWS = 12;
  private static final int DOCUMENT_GRANTS =
      Intent.FLAG_GRANT_READ_URI_PERMISSION
          | Intent.FLAG_GRANT_WRITE_URI_PERMISSION
          | Intent.FLAG_GRANT_PERSISTABLE_URI_PERMISSION;

  private final Launch launch;
  private final MediaIndex media;
  private final Intent request;

  FilePicker(Launch launch, MediaIndex media) {
    this.launch = launch;
    this.media = media;
    request = launch.intent();
  }

  private boolean asks(String action) {
    return action.equals(request.getAction());
  }

  @Override
  public Page page() {
    Page page = new Page(request.getComponent().getPackageName());
    if (asks(Intent.ACTION_CREATE_DOCUMENT)) {
      String name = Objects.toString(request.getStringExtra(Intent.EXTRA_TITLE), "untitled");
      return page.text("android:id/title", name)
          .button("android:id/button1", "Save", () -> create(name));
    }
    boolean wantsFolder = asks(Intent.ACTION_OPEN_DOCUMENT_TREE);
    List<File> files =
        SharedFiles.all().stream()
            .filter(wantsFolder ? FilePicker::mayBeGranted : this::isWanted)
            .limit(MOST_ROWS)
            .toList();
    page.text(
        "header_title",
        files.isEmpty() ? "No items" : wantsFolder ? "Use this folder" : "Recent files");
    files.forEach(file -> page.button("android:id/title", file.getName(), () -> pick(file)));
    return page;
  }

  private static boolean mayBeGranted(File file) {
    return file.isDirectory() && !file.equals(SharedFiles.at(Environment.DIRECTORY_DOWNLOADS));
  }

  private boolean isWanted(File file) {
    return file.isFile()
        && wantedTypes()
            .anyMatch(
                type ->
                    type != null
                        && ClipDescription.compareMimeTypes(SharedFiles.typeOf(file), type));
  }

  private Stream<String> wantedTypes() {
    String[] listed = request.getStringArrayExtra(Intent.EXTRA_MIME_TYPES);
    String type = request.getType();
    if (listed != null) {
      return Stream.of(listed);
    }
    if (type != null && !type.startsWith(ContentResolver.CURSOR_DIR_BASE_TYPE)) {
      return Stream.of(type);
    }
    String table = type + request.getDataString();
    return table.contains("audio")
        ? Stream.of("audio/*")
        : table.contains("video") ? Stream.of("video/*") : Stream.of("image/*");
  }

  private void create(String name) {
    try {
      pick(
          SharedFiles.create(
              SharedFiles.at(Environment.DIRECTORY_DOWNLOADS), request.getType(), name));
    } catch (FileNotFoundException e) {
      launch.finish(Activity.RESULT_CANCELED, null);
    }
  }

  private void pick(File file) {
    Intent result = new Intent();
    if (asks(Intent.ACTION_PICK) || asks(MediaStore.ACTION_PICK_IMAGES)) {
      result.setData(media.uriOf(file)).addFlags(Intent.FLAG_GRANT_READ_URI_PERMISSION);
      if (asks(MediaStore.ACTION_PICK_IMAGES)) {
        result.setClipData(ClipData.newRawUri(null, result.getData()));
      }
    } else {
      result
          .setData(file.isDirectory() ? Documents.treeOf(file) : Documents.uriOf(file))
          .addFlags(DOCUMENT_GRANTS);
    }
    launch.finish(Activity.RESULT_OK, result);
  }
}
