package kea.jvm.system.data;

import android.Manifest;
import android.content.ContentResolver;
import android.content.ContentUris;
import android.content.ContentValues;
import android.content.Intent;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.Build;
import android.os.Bundle;
import android.os.ParcelFileDescriptor;
import android.provider.MediaStore;
import android.provider.MediaStore.MediaColumns;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import kea.jvm.process.Blame;
import kea.jvm.runtime.Clock;
import kea.jvm.runtime.Unsupported;
import kea.jvm.system.permission.Permissions;

/** MediaStore's provider. Its tables of albums, artists, playlists and thumbnails are empty. */
final class MediaFiles extends BaseProvider {
  private static final List<String> COLUMNS =
      Stream.of(
              MediaStore.Files.FileColumns.class,
              MediaStore.Images.ImageColumns.class,
              MediaStore.Video.VideoColumns.class,
              MediaStore.Audio.Playlists.Members.class,
              MediaStore.Audio.Playlists.class,
              MediaStore.Audio.Albums.class,
              MediaStore.Audio.Artists.class,
              MediaStore.Images.Thumbnails.class,
              MediaStore.Video.Thumbnails.class,
              MediaStore.DownloadColumns.class)
          .flatMap(contract -> Constants.of(contract, ".*").stream())
          .filter(name -> name.matches("[a-z_0-9]+"))
          .distinct()
          .toList();

  private final MediaIndex index;
  private final Permissions permissions;
  private final int targetSdk;

  MediaFiles(MediaIndex index, Permissions permissions, int targetSdk) {
    this.index = index;
    this.permissions = permissions;
    this.targetSdk = targetSdk;
  }

  /** A URI of one file is taken to have come with a grant. */
  private Rows rows(Uri uri) {
    MediaTable table = MediaTable.of(uri);
    long id = idOf(uri);
    boolean isInternal = uri.getPath().startsWith("/" + MediaStore.VOLUME_INTERNAL);
    boolean seesAll = id >= 0 || isInternal || permissions.readsSharedMedia();
    if (!seesAll && targetSdk < Build.VERSION_CODES.Q) {
      permissions.enforce(
          "Permission Denial: reading " + uri, Manifest.permission.READ_EXTERNAL_STORAGE);
    }
    return new Rows(
        COLUMNS,
        index.rows().stream()
            .filter(row -> table != null && table.lists(row))
            .filter(
                row ->
                    isInternal
                        == MediaStore.VOLUME_INTERNAL.equals(row.get(MediaColumns.VOLUME_NAME)))
            .filter(row -> id < 0 || row.getAsLong(MediaColumns._ID) == id)
            .filter(row -> seesAll || row.get(MediaColumns.OWNER_PACKAGE_NAME) != null)
            .toList());
  }

  private List<File> files(Uri uri, String selection, String[] arguments) {
    Rows rows = rows(uri);
    List<Long> ids = rows.ids(selection, arguments);
    return rows.rows().stream()
        .filter(row -> ids.contains(row.getAsLong(MediaColumns._ID)))
        .map(row -> new File(row.getAsString(MediaColumns.DATA)))
        .toList();
  }

  @Override
  public Cursor query(
      Uri uri, String[] projection, String selection, String[] arguments, String order) {
    if (uri.equals(MediaStore.getMediaScannerUri())) {
      // No row means that no scan is under way.
      return new MatrixCursor(new String[] {MediaStore.MEDIA_SCANNER_VOLUME});
    }
    return rows(uri).query(projection, selection, arguments, order);
  }

  @Override
  public String getType(Uri uri) {
    MediaTable table = MediaTable.of(uri);
    if (idOf(uri) < 0) {
      return table == null ? null : ContentResolver.CURSOR_DIR_BASE_TYPE + "/" + table.kind;
    }
    return rows(uri).rows().stream()
        .map(row -> row.getAsString(MediaColumns.MIME_TYPE))
        .findFirst()
        .orElse(null);
  }

  @Override
  public Uri insert(Uri uri, ContentValues given) {
    MediaTable table = MediaTable.of(uri);
    if (table == null) {
      throw unwritable(uri);
    }
    if (targetSdk < Build.VERSION_CODES.Q) {
      permissions.enforce(
          "Permission Denial: writing " + uri, Manifest.permission.WRITE_EXTERNAL_STORAGE);
    }
    ContentValues values = given == null ? new ContentValues() : new ContentValues(given);
    try {
      File file = place(table, values);
      values.remove(MediaColumns.DISPLAY_NAME);
      if (table.defaultType != null) {
        values.put(
            MediaStore.Files.FileColumns.MEDIA_TYPE, MediaTable.mediaTypeOf(table.defaultType));
      }
      index.describe(file, values);
      return ContentUris.withAppendedId(uri, idOf(index.uriOf(file)));
    } catch (IOException e) {
      return null;
    }
  }

  private static File place(MediaTable table, ContentValues values) throws IOException {
    if (values.getAsString(MediaColumns.DATA) != null) {
      File file = new File(values.getAsString(MediaColumns.DATA)).getAbsoluteFile();
      file.getParentFile().mkdirs();
      file.createNewFile();
      return file;
    }
    String folder = Objects.toString(values.get(MediaColumns.RELATIVE_PATH), table.defaultFolder);
    String name =
        Objects.toString(
            values.get(MediaColumns.DISPLAY_NAME), Long.toString(Clock.currentTimeMillis()));
    String type =
        Objects.toString(
            values.get(MediaColumns.MIME_TYPE), name.contains(".") ? null : table.defaultType);
    return SharedFiles.create(SharedFiles.at(folder), type, name);
  }

  @Override
  public int update(Uri uri, ContentValues values, String selection, String[] arguments) {
    List<File> files = files(uri, selection, arguments);
    files.forEach(file -> index.describe(file, values));
    return files.size();
  }

  @Override
  public int delete(Uri uri, String selection, String[] arguments) {
    return (int)
        files(uri, selection, arguments).stream()
            .filter(file -> !file.equals(Samples.RINGTONE) && file.delete())
            .count();
  }

  @Override
  public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
    List<File> files = idOf(uri) < 0 ? List.of() : files(uri, null, null);
    if (files.isEmpty()) {
      throw Blame.onApp(new FileNotFoundException("No item at " + uri));
    }
    return SharedFiles.open(files.get(0), mode);
  }

  @Override
  public Bundle call(String method, String argument, Bundle extras) {
    Bundle answer = new Bundle();
    switch (method) {
      case "scan_file" -> {
        File file = new File(argument);
        answer.putParcelable(
            Intent.EXTRA_STREAM,
            SharedFiles.all().contains(file) && file.isFile() ? index.uriOf(file) : null);
      }
      case "get_version" -> answer.putString(Intent.EXTRA_TEXT, "1");
      default -> Unsupported.need("the call " + method + " of MediaStore");
    }
    return answer;
  }
}
