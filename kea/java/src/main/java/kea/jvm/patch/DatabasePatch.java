package kea.jvm.patch;

import android.database.sqlite.SQLiteConnection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import kea.jvm.link.Original;
import kea.jvm.link.Patch;
import kea.jvm.process.Hidden;
import kea.jvm.process.Zygote;

/** Closes a dead process's databases, whose locks and memory the kernel would have freed. */
@Patch("android.database.sqlite.SQLiteConnection")
final class DatabasePatch {
  private static final Set<SQLiteConnection> OPEN =
      Collections.newSetFromMap(new ConcurrentHashMap<>());

  static {
    Zygote.afterEachProcess(() -> List.copyOf(OPEN).forEach(DatabasePatch::abandon));
  }

  private DatabasePatch() {}

  public static void open(SQLiteConnection connection) {
    OPEN.add(connection);
    openAsAndroidDoes(connection);
  }

  public static void dispose(SQLiteConnection connection, boolean isFinalized) {
    if (OPEN.remove(connection)) {
      disposeAsAndroidDoes(connection, isFinalized);
    }
  }

  private static void abandon(SQLiteConnection connection) {
    Hidden.set(SQLiteConnection.class, connection, "mPool", null);
    dispose(connection, false);
  }

  @Original("open")
  private static native void openAsAndroidDoes(SQLiteConnection connection);

  @Original("dispose")
  private static native void disposeAsAndroidDoes(SQLiteConnection connection, boolean isFinalized);
}
