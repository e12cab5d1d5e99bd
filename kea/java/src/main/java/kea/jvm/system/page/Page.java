package kea.jvm.system.page;

import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Paint;
import android.graphics.Rect;
import java.util.ArrayList;
import java.util.List;
import kea.tree.Widget;
import kea.tree.Window;

/** A screen of the system or of another app: a column of texts and buttons. */
public final class Page {
  private static final int ROW_HEIGHT = 150;
  private static final int MARGIN = 60;

  private record Row(String id, String text, Runnable onTap) {}

  private final String packageName;
  private final Window.Kind kind;
  private final List<Row> rows = new ArrayList<>();
  private boolean isDialog;

  public Page(String packageName) {
    this(packageName, Window.Kind.FOREIGN);
  }

  public Page(String packageName, Window.Kind kind) {
    this.packageName = packageName;
    this.kind = kind;
  }

  /** Makes it cover only the middle of the display. */
  public Page asDialog() {
    isDialog = true;
    return this;
  }

  /** Adds a row. An id with no package is given this page's. */
  public Page text(String id, String text) {
    return button(id, text, null);
  }

  public Page button(String id, String text, Runnable onTap) {
    rows.add(new Row(id.contains(":") ? id : packageName + ":id/" + id, text, onTap));
    return this;
  }

  public Window window(Rect area) {
    Widget root = widget("android.widget.FrameLayout", frame(area));
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      boolean isButton = row.onTap() != null;
      Widget child =
          widget(isButton ? "android.widget.Button" : "android.widget.TextView", place(area, i));
      child.id = row.id();
      child.text = row.text();
      child.flag("clickable", isButton);
      root.children.add(child);
    }
    return new Window(kind, packageName, root);
  }

  public void tap(Rect area, int x, int y) {
    for (int i = 0; i < rows.size(); i++) {
      if (rows.get(i).onTap() != null && place(area, i).contains(x, y)) {
        rows.get(i).onTap().run();
      }
    }
  }

  public void draw(Rect area, Canvas canvas) {
    canvas.drawColor(isDialog ? 0x80000000 : Color.WHITE);
    Paint paint = new Paint(Paint.ANTI_ALIAS_FLAG);
    paint.setColor(Color.WHITE);
    canvas.drawRect(frame(area), paint);
    paint.setTextSize(44);
    for (int i = 0; i < rows.size(); i++) {
      Rect place = place(area, i);
      paint.setColor(rows.get(i).onTap() == null ? Color.BLACK : 0xff0b57d0);
      canvas.drawText(rows.get(i).text(), place.left + MARGIN, place.centerY() + 15, paint);
    }
  }

  private static Widget widget(String className, Rect bounds) {
    Widget widget = new Widget();
    widget.className = className;
    widget.bounds.set(bounds);
    widget.flag("enabled", true);
    return widget;
  }

  /** Rows shrink to fit, so no page needs scrolling. */
  private int rowHeight(Rect area) {
    return Math.min(ROW_HEIGHT, area.height() / Math.max(1, rows.size()));
  }

  private Rect frame(Rect area) {
    Rect frame = new Rect(area);
    if (isDialog) {
      frame.inset(MARGIN, (area.height() - rows.size() * rowHeight(area)) / 2);
    }
    return frame;
  }

  private Rect place(Rect area, int row) {
    Rect frame = frame(area);
    int top = frame.top + row * rowHeight(area);
    return new Rect(frame.left, top, frame.right, top + rowHeight(area));
  }
}
