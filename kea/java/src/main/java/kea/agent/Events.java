package kea.agent;

import android.app.UiAutomation;
import android.os.SystemClock;
import android.text.TextUtils;
import android.view.accessibility.AccessibilityEvent;
import java.util.ArrayDeque;
import java.util.Deque;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** Hears the system's accessibility events: toasts, and hints that the screen has changed. */
public final class Events implements UiAutomation.OnAccessibilityEventListener {
  /** A click is announced before it has changed anything, so it is not among these. */
  private static final int CHANGES =
      AccessibilityEvent.TYPE_WINDOW_CONTENT_CHANGED
          | AccessibilityEvent.TYPE_WINDOW_STATE_CHANGED
          | AccessibilityEvent.TYPE_WINDOWS_CHANGED
          | AccessibilityEvent.TYPE_VIEW_SCROLLED
          | AccessibilityEvent.TYPE_VIEW_TEXT_CHANGED
          | AccessibilityEvent.TYPE_VIEW_FOCUSED;

  private static final int MOST_TOASTS = 64;

  private static final class Toast {
    String text;
    String packageName;
    long shownAt;
  }

  private final Deque<Toast> toasts = new ArrayDeque<>();
  private boolean hasChange;

  @Override
  public synchronized void onAccessibilityEvent(AccessibilityEvent event) {
    if ((event.getEventType() & CHANGES) != 0) {
      hasChange = true;
      notifyAll();
    } else if (isToast(event)) {
      Toast toast = new Toast();
      toast.text = TextUtils.join("\n", event.getText());
      toast.packageName = String.valueOf(event.getPackageName());
      toast.shownAt = SystemClock.uptimeMillis();
      toasts.add(toast);
      if (toasts.size() > MOST_TOASTS) {
        toasts.remove();
      }
    }
  }

  /** A notification's event is of the same type. */
  private static boolean isToast(AccessibilityEvent event) {
    return event.getEventType() == AccessibilityEvent.TYPE_NOTIFICATION_STATE_CHANGED
        && String.valueOf(event.getClassName()).startsWith("android.widget.Toast")
        && !event.getText().isEmpty();
  }

  /** Whether a change has been announced since the last call. */
  synchronized boolean takeChange() {
    boolean had = hasChange;
    hasChange = false;
    return had;
  }

  /** Waits until a change has been announced, or the uptime is {@code deadline}. */
  synchronized boolean awaitChange(long deadline) {
    long left = deadline - SystemClock.uptimeMillis();
    while (!hasChange && left > 0) {
      try {
        wait(left);
      } catch (InterruptedException e) {
        break;
      }
      left = deadline - SystemClock.uptimeMillis();
    }
    return hasChange;
  }

  /** The protocol's events since the last call, timed from {@code origin}. */
  synchronized JSONArray takeToasts(long origin) throws JSONException {
    JSONArray taken = new JSONArray();
    for (Toast toast = toasts.poll(); toast != null; toast = toasts.poll()) {
      JSONObject event = new JSONObject().put("kind", "toast").put("text", toast.text);
      taken.put(event.put("package", toast.packageName).put("at", toast.shownAt - origin));
    }
    return taken;
  }
}
