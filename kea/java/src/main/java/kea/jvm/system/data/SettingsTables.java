package kea.jvm.system.data;

import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.ParcelFileDescriptor;
import java.io.FileNotFoundException;
import java.util.List;
import kea.jvm.runtime.Unsupported;
import kea.jvm.system.settings.DeviceSettings;

/** The settings by their URIs, which is also how the default ringtones are opened. */
final class SettingsTables extends BaseProvider {
  private final DeviceSettings settings;

  SettingsTables(DeviceSettings settings) {
    this.settings = settings;
  }

  @Override
  public Cursor query(
      Uri uri, String[] projection, String selection, String[] arguments, String order) {
    List<String> path = uri.getPathSegments();
    String name =
        path.size() > 1
            ? path.get(1)
            : arguments != null && arguments.length == 1 ? arguments[0] : null;
    if (name == null) {
      throw Unsupported.report("a list of all settings");
    }
    MatrixCursor cursor =
        new MatrixCursor(projection == null ? new String[] {"_id", "name", "value"} : projection);
    if (settings.get(name) != null) {
      cursor.newRow().add("_id", 1).add("name", name).add("value", settings.get(name));
    }
    return cursor;
  }

  @Override
  public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
    return SharedFiles.open(Samples.RINGTONE, "r");
  }
}
