package kea.tree;

import android.graphics.Rect;
import android.util.JsonWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;

/** Writes a screen as the protocol has it. */
public final class ScreenJson {
  private ScreenJson() {}

  /**
   * The JSON of a screen.
   *
   * @param lacks what a phone would show here and this screen does not, or the empty string
   * @param windows front first
   */
  public static String of(
      Rect display, boolean isLandscape, String activity, String lacks, List<Window> windows)
      throws IOException {
    StringWriter text = new StringWriter();
    JsonWriter out = new JsonWriter(text);
    out.beginObject().name("width").value(display.width()).name("height").value(display.height());
    out.name("landscape").value(isLandscape);
    optional(out, "activity", activity);
    optional(out, "lacks", lacks);
    out.name("windows").beginArray();
    for (Window window : windows) {
      out.beginObject().name("kind").value(window.kind.name().toLowerCase(Locale.ROOT));
      out.name("package").value(window.packageName);
      bounds(out, window.root.bounds);
      widget(out.name("root"), window.root);
      out.endObject();
    }
    out.endArray().endObject();
    return text.toString();
  }

  public static void widget(JsonWriter out, Widget widget) throws IOException {
    out.beginObject().name("class").value(widget.className);
    optional(out, "id", widget.id);
    optional(out, "text", widget.text);
    optional(out, "desc", widget.description);
    optional(out, "hint", widget.hint);
    bounds(out, widget.bounds);
    if (widget.range != null) {
      out.name("range").beginArray();
      for (float number : widget.range) {
        out.value((double) number);
      }
      out.endArray();
    }
    out.name("flags").beginArray();
    for (String flag : widget.flags) {
      out.value(flag);
    }
    out.endArray();
    if (!widget.children.isEmpty()) {
      out.name("children").beginArray();
      for (Widget child : widget.children) {
        widget(out, child);
      }
      out.endArray();
    }
    out.endObject();
  }

  private static void optional(JsonWriter out, String name, String value) throws IOException {
    if (!value.isEmpty()) {
      out.name(name).value(value);
    }
  }

  public static void bounds(JsonWriter out, Rect bounds) throws IOException {
    out.name("bounds").beginArray();
    out.value(bounds.left).value(bounds.top).value(bounds.right).value(bounds.bottom).endArray();
  }
}
