package kea.jvm.system.data;

import android.content.ContentValues;
import android.net.Uri;
import android.provider.MediaStore.Files.FileColumns;
import java.util.stream.Stream;

/** The tables of MediaStore that list files. */
enum MediaTable {
  IMAGES("images/media", "image", FileColumns.MEDIA_TYPE_IMAGE, "Pictures", "image/jpeg"),
  VIDEO("video/media", "video", FileColumns.MEDIA_TYPE_VIDEO, "Movies", "video/mp4"),
  AUDIO("audio/media", "audio", FileColumns.MEDIA_TYPE_AUDIO, "Music", "audio/mpeg"),
  DOWNLOADS("downloads", "download", -1, "Download", null),
  FILES("file", "file", -1, "Download", null);

  final String path;
  final String kind;
  final String defaultFolder;
  final String defaultType;
  private final int mediaType;

  MediaTable(String path, String kind, int mediaType, String defaultFolder, String defaultType) {
    this.path = path;
    this.kind = kind;
    this.mediaType = mediaType;
    this.defaultFolder = defaultFolder;
    this.defaultType = defaultType;
  }

  /** Null for the other tables, such as albums and thumbnails. */
  static MediaTable of(Uri uri) {
    return Stream.of(values())
        .filter(table -> uri.getPath().matches("/[^/]+/" + table.path + "(/\\d+)?/?"))
        .findFirst()
        .orElse(null);
  }

  static MediaTable holding(int mediaType) {
    return Stream.of(values())
        .filter(table -> table.mediaType == mediaType)
        .findFirst()
        .orElse(FILES);
  }

  static int mediaTypeOf(String mimeType) {
    return Stream.of(IMAGES, VIDEO, AUDIO)
        .filter(table -> mimeType.startsWith(table.kind + "/"))
        .mapToInt(table -> table.mediaType)
        .findFirst()
        .orElse(FileColumns.MEDIA_TYPE_NONE);
  }

  boolean lists(ContentValues row) {
    return switch (this) {
      case FILES -> true;
      case DOWNLOADS -> row.getAsString(FileColumns.RELATIVE_PATH).startsWith(defaultFolder + "/");
      default -> row.getAsInteger(FileColumns.MEDIA_TYPE) == mediaType;
    };
  }
}
