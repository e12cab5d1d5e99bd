package kea.jvm.system.data;

import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.Bundle;
import android.os.FileUtils;
import android.os.ParcelFileDescriptor;
import android.os.ParcelableException;
import android.provider.DocumentsContract;
import android.provider.DocumentsContract.Document;
import java.io.File;
import java.io.FileNotFoundException;
import java.util.List;
import kea.jvm.process.Blame;
import kea.jvm.runtime.Unsupported;

/** The shared storage as documents, which is how the file picker hands it out. */
public final class Documents extends BaseProvider {
  static final String AUTHORITY = "com.android.externalstorage.documents";

  private static final String ROOT = "primary:";
  private static final String[] COLUMNS = {
    Document.COLUMN_DOCUMENT_ID,
    Document.COLUMN_MIME_TYPE,
    Document.COLUMN_DISPLAY_NAME,
    Document.COLUMN_LAST_MODIFIED,
    Document.COLUMN_FLAGS,
    Document.COLUMN_SIZE
  };

  Documents() {}

  public static Uri uriOf(File file) {
    return DocumentsContract.buildDocumentUri(AUTHORITY, documentId(file));
  }

  public static Uri treeOf(File folder) {
    return DocumentsContract.buildTreeDocumentUri(AUTHORITY, documentId(folder));
  }

  private static String documentId(File file) {
    return ROOT + SharedFiles.pathOf(file);
  }

  private static File fileOf(Uri uri) {
    List<String> path = uri.getPathSegments();
    int at = path.indexOf("document") + 1;
    if (at == 0 || at == path.size() || !path.get(at).startsWith(ROOT)) {
      throw Blame.onApp(new UnsupportedOperationException("Unsupported Uri " + uri));
    }
    return SharedFiles.at(path.get(at).substring(ROOT.length()));
  }

  @Override
  public Cursor query(
      Uri uri, String[] projection, String selection, String[] arguments, String order) {
    File named = fileOf(uri);
    if (!named.exists()) {
      return null;
    }
    MatrixCursor cursor = new MatrixCursor(projection == null ? COLUMNS : projection);
    for (File file :
        "children".equals(uri.getLastPathSegment())
            ? SharedFiles.children(named)
            : List.of(named)) {
      int writes =
          file.isDirectory() ? Document.FLAG_DIR_SUPPORTS_CREATE : Document.FLAG_SUPPORTS_WRITE;
      cursor
          .newRow()
          .add(Document.COLUMN_DOCUMENT_ID, documentId(file))
          .add(Document.COLUMN_MIME_TYPE, SharedFiles.typeOf(file))
          .add(Document.COLUMN_DISPLAY_NAME, file.getName())
          .add(Document.COLUMN_LAST_MODIFIED, file.lastModified())
          .add(
              Document.COLUMN_FLAGS,
              writes | Document.FLAG_SUPPORTS_DELETE | Document.FLAG_SUPPORTS_RENAME)
          .add(Document.COLUMN_SIZE, file.length());
    }
    return cursor;
  }

  @Override
  public String getType(Uri uri) {
    return uri.getPathSegments().contains("document") && fileOf(uri).exists()
        ? SharedFiles.typeOf(fileOf(uri))
        : null;
  }

  @Override
  public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
    return SharedFiles.open(fileOf(uri), mode);
  }

  @Override
  public Bundle call(String method, String argument, Bundle extras) {
    Uri uri = extras.getParcelable(DocumentsContract.EXTRA_URI, Uri.class);
    File file = fileOf(uri);
    String name = extras.getString(Document.COLUMN_DISPLAY_NAME);
    try {
      if (!file.exists()) {
        throw new FileNotFoundException("Missing file for " + documentId(file));
      }
      return switch (method) {
        case "android:createDocument" ->
            answer(
                uri, SharedFiles.create(file, extras.getString(Document.COLUMN_MIME_TYPE), name));
        case "android:renameDocument" -> {
          File renamed =
              FileUtils.buildUniqueFile(
                  file.getParentFile(), FileUtils.buildValidFatFilename(name));
          yield answer(uri, file.renameTo(renamed) ? renamed : file);
        }
        case "android:deleteDocument" -> {
          FileUtils.deleteContentsAndDir(file);
          yield new Bundle();
        }
        default -> throw Unsupported.report("the call " + method + " on a document");
      };
    } catch (FileNotFoundException e) {
      throw new ParcelableException(Blame.onApp(e));
    }
  }

  private static Bundle answer(Uri asked, File file) {
    Bundle answer = new Bundle();
    answer.putParcelable(
        DocumentsContract.EXTRA_URI,
        DocumentsContract.buildDocumentUriMaybeUsingTree(asked, documentId(file)));
    return answer;
  }
}
