package kea.jvm.system.data;

import android.content.ContentResolver;
import android.content.ContentValues;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kea.jvm.record.MadeUp;
import kea.jvm.system.permission.Permissions;

/** Personal data, of which a new phone has none. */
final class EmptyProvider extends BaseProvider {
  /** By the last name in a URI's path. */
  private static final Map<String, String> TYPES =
      Map.of(
          "contacts",
          "contact",
          "raw_contacts",
          "raw_contact",
          "people",
          "person",
          "phones",
          "phone_v2",
          "emails",
          "email_v2",
          "postals",
          "postal-address_v2",
          "events",
          "event",
          "calls",
          "calls");

  private final Permissions permissions;
  private final List<Class<?>> contracts;
  private final String[] guards;

  /** The app needs one of the guards. The contracts name the columns of all the tables. */
  EmptyProvider(Permissions permissions, List<Class<?>> contracts, String... guards) {
    this.permissions = permissions;
    this.contracts = contracts;
    this.guards = guards;
  }

  private void enforce(Uri uri) {
    if (guards.length > 0) {
      permissions.enforce("Permission Denial: opening provider " + uri.getAuthority(), guards);
    }
  }

  @Override
  public Cursor query(
      Uri uri, String[] projection, String selection, String[] arguments, String order) {
    enforce(uri);
    if (projection != null) {
      return new MatrixCursor(
          Stream.of(projection)
              .map(column -> column.replaceFirst("(?i).* as ", ""))
              .toArray(String[]::new));
    }
    MadeUp.answer("the columns of " + uri.getAuthority());
    return new MatrixCursor(
        contracts.stream()
            .flatMap(contract -> Constants.of(contract, ".*").stream())
            .filter(name -> name.matches("\\w+"))
            .distinct()
            .toArray(String[]::new));
  }

  @Override
  public String getType(Uri uri) {
    String type = null;
    for (String name : uri.getPathSegments()) {
      if (name.equals("time")) {
        return "time/epoch";
      }
      type = TYPES.getOrDefault(name, type);
    }
    String base =
        idOf(uri) < 0
            ? ContentResolver.CURSOR_DIR_BASE_TYPE
            : ContentResolver.CURSOR_ITEM_BASE_TYPE;
    return type == null ? null : base + "/" + type;
  }

  @Override
  public Uri insert(Uri uri, ContentValues values) {
    enforce(uri);
    throw unwritable(uri);
  }

  @Override
  public int update(Uri uri, ContentValues values, String selection, String[] arguments) {
    return delete(uri, selection, arguments);
  }

  @Override
  public int delete(Uri uri, String selection, String[] arguments) {
    enforce(uri);
    return 0;
  }
}
