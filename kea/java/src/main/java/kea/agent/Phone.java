package kea.agent;

import android.graphics.Bitmap;
import android.graphics.Rect;
import android.view.InputEvent;
import java.util.List;

/** What the agent needs of the system. Everything else works on nodes and events alone. */
public interface Phone {
  /** An injection returns at once. */
  int SENT = 0;

  /** It returns once the system has found the event a window, and so reports a refusal. */
  int ROUTED = 1;

  /** It returns once the app has handled the event. */
  int HANDLED = 2;

  /** The main display, as it is turned now. */
  Rect display();

  /** In quarter turns. */
  int rotation();

  /** The main display's windows as they are now, front first. */
  List<Pane> panes();

  void inject(InputEvent event, int until);

  void rotate(int quarterTurns);

  void openNotifications();

  /** Null if the system gives none. */
  Bitmap screenshot();
}
