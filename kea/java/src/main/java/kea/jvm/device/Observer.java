package kea.jvm.device;

import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Rect;
import android.view.View;
import android.view.ViewRootImpl;
import android.view.accessibility.AccessibilityInteractionClient;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import kea.jvm.binder.Binders;
import kea.jvm.system.SystemServer;
import kea.jvm.system.web.BlankWebView;
import kea.jvm.system.window.AppWindow;
import kea.jvm.system.window.Windows.Layer;
import kea.tree.ScreenJson;
import kea.tree.TreeWalk;
import kea.tree.Window;

/** Reads what is on the display, as a tree or as a picture. */
final class Observer {
  private static final int SHRINK = 3;
  private static final int JPEG_QUALITY = 75;

  private final SystemServer system;
  private final Scheduler scheduler;
  private final WebPages webPages = new WebPages();

  Observer(SystemServer system, Scheduler scheduler) {
    this.system = system;
    this.scheduler = scheduler;
  }

  /** The nodes that {@code UiAutomation} would give for a window. Only for the main thread. */
  static AccessibilityNodeInfo nodes(ViewRootImpl root) {
    return AccessibilityInteractionClient.getInstance()
        .findAccessibilityNodeInfoByAccessibilityId(
            root.getDirectAccessibilityConnectionId(),
            AccessibilityWindowInfo.ACTIVE_WINDOW_ID,
            AccessibilityNodeInfo.ROOT_NODE_ID,
            true,
            0,
            null);
  }

  /** The app has just been launched, and has settled. */
  void noteLaunch() {
    webPages.noteLaunchOf(activity());
  }

  String screen() throws IOException {
    List<Window> windows = look(this::read);
    Rect display = system.screen.bounds();
    if (webPages.areUnsupportedIn(windows, activity(), display)) {
      system.processes.running().lack(BlankWebView.NEED, activity());
      scheduler.runFor(0);
      return screen();
    }
    String lacks = WebPages.areIn(windows) ? BlankWebView.NEED : "";
    return ScreenJson.of(display, system.screen.isLandscape(), activity(), lacks, windows);
  }

  private String activity() {
    synchronized (Binders.LOCK) {
      return system.tasks.top().name().getClassName();
    }
  }

  byte[] screenshot() {
    Bitmap picture = look(this::draw);
    ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
    picture.compress(Bitmap.CompressFormat.JPEG, JPEG_QUALITY, jpeg);
    picture.recycle();
    return jpeg.toByteArray();
  }

  /** Views are touched only on their own thread. If that dies meanwhile, we look again. */
  private <T> T look(Function<List<Layer>, T> reader) {
    T seen = null;
    while (seen == null) {
      seen =
          system.processes.running() == null
              ? reader.apply(layers())
              : scheduler.onMainThread(() -> reader.apply(layers()));
    }
    return seen;
  }

  private List<Layer> layers() {
    synchronized (Binders.LOCK) {
      return system.windows.layers();
    }
  }

  /** Like a phone's dump, it ends at the first window that takes every touch. */
  private List<Window> read(List<Layer> layers) {
    List<Window> windows = new ArrayList<>();
    for (Layer layer : layers) {
      if (layer.page() != null) {
        windows.add(layer.page().window(system.screen.content()));
      } else if (layer.window().isTouchable() && viewOf(layer.window()) != null) {
        AccessibilityNodeInfo root = nodes(layer.window().root());
        if (root != null) {
          String app = system.app.packageName();
          windows.add(
              new Window(Window.Kind.APP, app, TreeWalk.read(root, system.screen.bounds())));
        }
      }
      if (layer.isModal()) {
        break;
      }
    }
    return windows;
  }

  private Bitmap draw(List<Layer> layers) {
    Rect display = system.screen.bounds();
    Bitmap picture =
        Bitmap.createBitmap(
            display.width() / SHRINK, display.height() / SHRINK, Bitmap.Config.ARGB_8888);
    Canvas canvas = new Canvas(picture);
    canvas.scale(1f / SHRINK, 1f / SHRINK);
    canvas.drawColor(Color.BLACK);
    for (int i = layers.size() - 1; i >= 0; i--) {
      AppWindow window = layers.get(i).window();
      if (window == null) {
        layers.get(i).page().draw(system.screen.content(), canvas);
      } else if (viewOf(window) != null) {
        canvas.drawColor(Color.argb(window.dimming(), 0f, 0f, 0f));
        int saved = canvas.save();
        canvas.clipRect(window.frame());
        canvas.translate(window.frame().left, window.frame().top);
        viewOf(window).draw(canvas);
        canvas.restoreToCount(saved);
      }
    }
    return picture;
  }

  private static View viewOf(AppWindow window) {
    ViewRootImpl root = window.root();
    return root == null ? null : root.getView();
  }
}
