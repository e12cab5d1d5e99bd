package kea.jvm.system.data;

import android.content.ContentValues;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.database.sqlite.SQLiteDatabase;
import android.database.sqlite.SQLiteException;
import android.provider.BaseColumns;
import android.text.TextUtils;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import kea.jvm.record.MadeUp;

/** Answers a query over rows that are kept in memory, with SQLite's own reading of the clauses. */
record Rows(List<String> columns, List<ContentValues> rows) {
  Cursor query(String[] projection, String selection, String[] arguments, String order) {
    try (SQLiteDatabase database = SQLiteDatabase.create(null)) {
      database.execSQL(
          columns.stream()
              .map(this::declaration)
              .collect(Collectors.joining(",", "CREATE TABLE t (", ")")));
      for (ContentValues row : rows) {
        ContentValues known = new ContentValues(row);
        known.keySet().retainAll(columns);
        database.insertOrThrow("t", null, known);
      }
      String where = TextUtils.isEmpty(selection) ? null : "(" + selection + ")";
      try (Cursor found = database.query("t", projection, where, arguments, null, null, order)) {
        return copy(found);
      }
    } catch (SQLiteException e) {
      // A phone's table has hidden columns too, so the query may be sound.
      MadeUp.answer("a query that the system's provider cannot compile");
      throw e;
    }
  }

  List<Long> ids(String selection, String[] arguments) {
    List<Long> ids = new ArrayList<>();
    try (Cursor found = query(new String[] {BaseColumns._ID}, selection, arguments, null)) {
      while (found.moveToNext()) {
        ids.add(found.getLong(0));
      }
    }
    return ids;
  }

  /** Arguments come as text, and equal a number only in a column that is declared to hold one. */
  private String declaration(String column) {
    boolean isNumeric = rows.stream().anyMatch(row -> row.get(column) instanceof Number);
    return "\"" + column + (isNumeric ? "\" INTEGER" : "\" TEXT");
  }

  private static Cursor copy(Cursor from) {
    MatrixCursor to = new MatrixCursor(from.getColumnNames());
    while (from.moveToNext()) {
      MatrixCursor.RowBuilder row = to.newRow();
      for (int i = 0; i < from.getColumnCount(); i++) {
        row.add(
            from.getType(i) == Cursor.FIELD_TYPE_INTEGER
                ? (Object) from.getLong(i)
                : from.getString(i));
      }
    }
    return to;
  }
}
