package kea.jvm.device;

import android.view.KeyEvent;
import android.view.View;
import android.view.ViewRootImpl;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.inputmethod.EditorInfo;
import android.view.inputmethod.InputConnection;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import kea.jvm.binder.Binders;
import kea.jvm.runtime.Probes;
import kea.jvm.system.SystemServer;
import kea.tree.Fields;

/** Types into the app's fields. */
final class Keyboard {
  private final SystemServer system;
  private final Scheduler scheduler;

  Keyboard(SystemServer system, Scheduler scheduler) {
    this.system = system;
    this.scheduler = scheduler;
  }

  void setText(int x, int y, String text) {
    withField(x, y, Fields::focus);
    // Compose makes a field ready for text in the frame after it gains the focus.
    scheduler.runFor(100);
    synchronized (Binders.LOCK) {
      system.inputs.inFocusedWindow(
          root -> {
            AccessibilityNodeInfo nodes = Observer.nodes(root);
            AccessibilityNodeInfo field = Fields.at(nodes, x, y);
            if (field == null) {
              // Gaining the focus has moved it.
              field = nodes.findFocus(AccessibilityNodeInfo.FOCUS_INPUT);
            }
            if (field != null) {
              Probes.follow(text, field.isPassword());
              Fields.setText(field, text);
            }
          });
    }
  }

  void type(String text) {
    withEditor((connection, editor) -> connection.commitText(text, 1));
  }

  /** The key in the corner: the editor's action, or Enter where it has none. */
  void pressAction() {
    withEditor(
        (connection, editor) -> {
          int action = editor.imeOptions & EditorInfo.IME_MASK_ACTION;
          if (editor.actionLabel != null && editor.actionId != 0) {
            connection.performEditorAction(editor.actionId);
          } else if (action != EditorInfo.IME_ACTION_NONE
              && (editor.imeOptions & EditorInfo.IME_FLAG_NO_ENTER_ACTION) == 0) {
            connection.performEditorAction(action);
          } else {
            connection.sendKeyEvent(new KeyEvent(KeyEvent.ACTION_DOWN, KeyEvent.KEYCODE_ENTER));
            connection.sendKeyEvent(new KeyEvent(KeyEvent.ACTION_UP, KeyEvent.KEYCODE_ENTER));
          }
        });
  }

  private void withField(int x, int y, Consumer<AccessibilityNodeInfo> work) {
    synchronized (Binders.LOCK) {
      system.inputs.inWindowAt(x, y, root -> apply(root, x, y, work));
    }
  }

  private static void apply(ViewRootImpl root, int x, int y, Consumer<AccessibilityNodeInfo> work) {
    AccessibilityNodeInfo field = Fields.at(Observer.nodes(root), x, y);
    if (field != null) {
      work.accept(field);
    }
  }

  private void withEditor(BiConsumer<InputConnection, EditorInfo> work) {
    synchronized (Binders.LOCK) {
      system.inputs.inFocusedWindow(
          root -> {
            View focused = root.getView().findFocus();
            EditorInfo editor = new EditorInfo();
            InputConnection connection =
                focused == null ? null : focused.onCreateInputConnection(editor);
            if (connection != null) {
              work.accept(connection, editor);
            }
          });
    }
  }
}
