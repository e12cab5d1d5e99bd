package kea.agent;

import android.graphics.Rect;
import android.util.JsonWriter;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Collections;
import java.util.List;
import kea.tree.Fields;
import kea.tree.ScreenJson;
import kea.tree.TreeWalk;

/** Reads the display: all of it as JSON, or the part that an action needs. */
final class Screens {
  private final Phone phone;

  Screens(Phone phone) {
    this.phone = phone;
  }

  String read() throws IOException {
    Rect display = phone.display();
    StringWriter text = new StringWriter();
    JsonWriter out = new JsonWriter(text);
    out.beginObject().name("width").value(display.width()).name("height").value(display.height());
    out.name("landscape").value(phone.rotation() % 2 == 1).name("windows").beginArray();
    Rect covered = new Rect();
    for (Pane pane : answering(phone.panes())) {
      if (pane.root == null) {
        continue;
      }
      CharSequence owner = pane.root.getPackageName();
      out.beginObject().name("kind").value(kindOf(pane)).name("focused").value(pane.isFocused);
      out.name("package").value(owner == null ? "" : owner.toString());
      ScreenJson.bounds(out, pane.bounds);
      ScreenJson.widget(out.name("root"), TreeWalk.read(pane.root, display, covered));
      out.endObject();
      // Android hides nothing under a floating keyboard. Below a docked one lies only a bar.
      if (isKeyboard(pane) && pane.bounds.width() * 4 > display.width() * 3) {
        covered.set(display.left, pane.bounds.top, display.right, display.bottom);
      }
    }
    out.endArray().endObject();
    return text.toString();
  }

  /**
   * If the window with the focus does not answer, what lies behind must not pass for the screen.
   */
  private static List<Pane> answering(List<Pane> panes) {
    for (Pane pane : panes) {
      if (pane.isFocused && pane.root == null) {
        return Collections.emptyList();
      }
    }
    return panes;
  }

  private static boolean isKeyboard(Pane pane) {
    return pane.type == AccessibilityWindowInfo.TYPE_INPUT_METHOD;
  }

  private static String kindOf(Pane pane) {
    if (pane.type == AccessibilityWindowInfo.TYPE_APPLICATION) {
      return "app";
    }
    return isKeyboard(pane) ? "keyboard" : "system";
  }

  /** The root of the front window at a point, or null. */
  AccessibilityNodeInfo rootAt(int x, int y) {
    for (Pane pane : phone.panes()) {
      if (pane.root != null && pane.bounds.contains(x, y) && !isKeyboard(pane)) {
        return pane.root;
      }
    }
    return null;
  }

  /** The field that keys go to, or null. A keyboard may cover it. */
  AccessibilityNodeInfo focusedField() {
    for (Pane pane : phone.panes()) {
      if (pane.isFocused && pane.root != null) {
        return Fields.focusedIn(pane.root);
      }
    }
    return null;
  }
}
