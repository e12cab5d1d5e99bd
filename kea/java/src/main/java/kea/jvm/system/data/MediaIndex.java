package kea.jvm.system.data;

import android.content.ContentValues;
import android.graphics.BitmapFactory;
import android.net.Uri;
import android.os.FileUtils;
import android.provider.MediaStore;
import android.provider.MediaStore.Audio.AudioColumns;
import android.provider.MediaStore.Files.FileColumns;
import java.io.File;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import kea.jvm.runtime.Clock;

/** What MediaStore knows of the device's files. As on Android 11 and later, it needs no scan. */
public final class MediaIndex {
  private final Map<File, ContentValues> entries = new LinkedHashMap<>();
  private final String app;
  private long lastId;

  MediaIndex(String app) {
    this.app = app;
    Samples.write();
    entryOf(Samples.RINGTONE);
    SharedFiles.all().stream().filter(File::isFile).forEach(this::entryOf);
    entries.values().forEach(entry -> entry.putNull(FileColumns.OWNER_PACKAGE_NAME));
  }

  public synchronized void inherit(MediaIndex saved) {
    entries.clear();
    saved.entries.forEach((file, entry) -> entries.put(file, new ContentValues(entry)));
    lastId = saved.lastId;
  }

  /** Notes a file that the app did not make, and so needs a permission to see. */
  public synchronized void addOwnerless(File file) {
    entryOf(file).putNull(FileColumns.OWNER_PACKAGE_NAME);
  }

  public synchronized Uri uriOf(File file) {
    ContentValues entry = entryOf(file);
    String table = MediaTable.holding(entry.getAsInteger(FileColumns.MEDIA_TYPE)).path;
    String volume =
        file.equals(Samples.RINGTONE) ? MediaStore.VOLUME_INTERNAL : MediaStore.VOLUME_EXTERNAL;
    return Uri.parse(
        "content://media/%s/%s/%d".formatted(volume, table, entry.getAsLong(FileColumns._ID)));
  }

  synchronized List<ContentValues> rows() {
    entries.keySet().removeIf(file -> !file.isFile());
    SharedFiles.all().stream().filter(File::isFile).forEach(this::entryOf);
    entries.forEach(MediaIndex::measure);
    return entries.values().stream().map(ContentValues::new).toList();
  }

  /** Keeps what the app says of a file. A new name renames it. */
  synchronized void describe(File file, ContentValues values) {
    ContentValues entry = entryOf(file);
    String name = values.getAsString(FileColumns.DISPLAY_NAME);
    boolean isKnown = entry.containsKey(FileColumns.SIZE);
    long id = entry.getAsLong(FileColumns._ID);
    entry.putAll(values);
    entry.put(FileColumns._ID, id);
    File renamed =
        name == null ? file : new File(file.getParentFile(), FileUtils.buildValidFatFilename(name));
    if (isKnown && !renamed.exists() && file.renameTo(renamed)) {
      entries.put(renamed, entries.remove(file));
    }
  }

  private ContentValues entryOf(File file) {
    return entries.computeIfAbsent(file, this::newEntry);
  }

  private ContentValues newEntry(File file) {
    ContentValues entry = new ContentValues();
    String type = SharedFiles.typeOf(file);
    boolean isSystemSound = file.equals(Samples.RINGTONE);
    long now = Clock.currentTimeMillis();
    entry.put(FileColumns._ID, ++lastId);
    entry.put(FileColumns.MIME_TYPE, type);
    entry.put(FileColumns.MEDIA_TYPE, MediaTable.mediaTypeOf(type));
    entry.put(FileColumns.TITLE, file.getName().replaceFirst("\\.[^.]*$", ""));
    entry.put(FileColumns.OWNER_PACKAGE_NAME, app);
    entry.put(
        FileColumns.VOLUME_NAME,
        isSystemSound ? MediaStore.VOLUME_INTERNAL : MediaStore.VOLUME_EXTERNAL_PRIMARY);
    entry.put(FileColumns.DATE_ADDED, now / 1000);
    entry.put(FileColumns.DATE_MODIFIED, now / 1000);
    entry.put(FileColumns.DATE_TAKEN, now);
    Stream.of(
            FileColumns.IS_PENDING,
            FileColumns.IS_TRASHED,
            FileColumns.IS_FAVORITE,
            FileColumns.ORIENTATION)
        .forEach(column -> entry.put(column, 0));
    Stream.of(AudioColumns.IS_RINGTONE, AudioColumns.IS_ALARM, AudioColumns.IS_NOTIFICATION)
        .forEach(column -> entry.put(column, isSystemSound ? 1 : 0));
    entry.put(AudioColumns.IS_MUSIC, !isSystemSound && type.startsWith("audio/") ? 1 : 0);
    return entry;
  }

  private static void measure(File file, ContentValues entry) {
    File folder = file.getParentFile();
    entry.put(FileColumns.DATA, file.getPath());
    entry.put(FileColumns.DISPLAY_NAME, file.getName());
    entry.put(FileColumns.SIZE, file.length());
    entry.put(FileColumns.RELATIVE_PATH, SharedFiles.pathOf(folder) + "/");
    entry.put(FileColumns.BUCKET_DISPLAY_NAME, folder.getName());
    entry.put(FileColumns.BUCKET_ID, folder.getPath().toLowerCase(Locale.ROOT).hashCode());
    if (entry.getAsInteger(FileColumns.MEDIA_TYPE) == FileColumns.MEDIA_TYPE_IMAGE
        && file.length() > 0) {
      BitmapFactory.Options size = new BitmapFactory.Options();
      size.inJustDecodeBounds = true;
      BitmapFactory.decodeFile(file.getPath(), size);
      entry.put(FileColumns.WIDTH, size.outWidth);
      entry.put(FileColumns.HEIGHT, size.outHeight);
    }
  }
}
