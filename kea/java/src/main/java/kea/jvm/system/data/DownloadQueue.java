package kea.jvm.system.data;

import android.Manifest;
import android.app.DownloadManager;
import android.content.ContentUris;
import android.content.ContentValues;
import android.database.Cursor;
import android.net.Uri;
import android.provider.Downloads;
import java.util.List;
import java.util.stream.Stream;
import kea.jvm.runtime.AppProcess;
import kea.jvm.runtime.Unsupported;
import kea.jvm.system.permission.Permissions;

/** What {@code DownloadManager} asks. With no network, each download waits for one. */
final class DownloadQueue extends BaseProvider {
  private static final List<String> COLUMNS =
      Stream.concat(
              Stream.of(DownloadManager.UNDERLYING_COLUMNS),
              Stream.of("deleted", "is_visible_in_downloads_ui", "lastmod", "total_bytes"))
          .toList();

  private final Permissions permissions;
  private final List<ContentValues> downloads;

  /** The list outlives the process, and a download's id is its place in it. */
  DownloadQueue(Permissions permissions, List<ContentValues> downloads) {
    this.permissions = permissions;
    this.downloads = downloads;
  }

  private Rows rows(Uri uri) {
    long id = idOf(uri);
    return new Rows(
        COLUMNS,
        downloads.stream()
            .filter(
                row -> row.getAsInteger("deleted") == 0 && (id < 0 || row.getAsLong("_id") == id))
            .toList());
  }

  @Override
  public synchronized Cursor query(
      Uri uri, String[] projection, String selection, String[] arguments, String order) {
    return rows(uri).query(projection, selection, arguments, order);
  }

  @Override
  public synchronized Uri insert(Uri uri, ContentValues values) {
    permissions.enforce("Permission Denial: writing " + uri, Manifest.permission.INTERNET);
    if (AppProcess.isNetworkAllowed()) {
      Unsupported.need("downloads by the DownloadManager");
    }
    ContentValues row = new ContentValues(values);
    row.put("_id", downloads.size() + 1);
    row.put("deleted", 0);
    row.put("status", Downloads.Impl.STATUS_WAITING_FOR_NETWORK);
    row.put(DownloadManager.COLUMN_TOTAL_SIZE_BYTES, -1);
    row.put(DownloadManager.COLUMN_BYTES_DOWNLOADED_SO_FAR, 0);
    downloads.add(row);
    return ContentUris.withAppendedId(uri, downloads.size());
  }

  @Override
  public synchronized int delete(Uri uri, String selection, String[] arguments) {
    List<Long> ids = rows(uri).ids(selection, arguments);
    ids.forEach(id -> downloads.get(id.intValue() - 1).put("deleted", 1));
    return ids.size();
  }
}
