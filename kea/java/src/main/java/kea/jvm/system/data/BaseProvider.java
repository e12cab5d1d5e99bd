package kea.jvm.system.data;

import android.content.ContentProvider;
import android.content.ContentValues;
import android.net.Uri;
import kea.jvm.runtime.Unsupported;

/** A provider of the system. The writes that it does not implement are unsupported. */
abstract class BaseProvider extends ContentProvider {
  @Override
  public boolean onCreate() {
    return true;
  }

  @Override
  public String getType(Uri uri) {
    return null;
  }

  @Override
  public Uri insert(Uri uri, ContentValues values) {
    throw unwritable(uri);
  }

  @Override
  public int update(Uri uri, ContentValues values, String selection, String[] arguments) {
    throw unwritable(uri);
  }

  @Override
  public int delete(Uri uri, String selection, String[] arguments) {
    throw unwritable(uri);
  }

  /** The instrumented framework hides its own version from the compiler, which then demands one. */
  @Override
  public Object $$robo$getData() {
    return null;
  }

  static Unsupported unwritable(Uri uri) {
    return Unsupported.report("writing to the content provider " + uri.getAuthority());
  }

  /** The row that a URI names, or -1 if it names a table. */
  static long idOf(Uri uri) {
    String last = uri.getLastPathSegment();
    return last != null && last.matches("\\d{1,18}") ? Long.parseLong(last) : -1;
  }
}
