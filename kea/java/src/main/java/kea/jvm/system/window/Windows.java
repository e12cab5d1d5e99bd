package kea.jvm.system.window;

import android.app.WindowConfiguration;
import android.graphics.Rect;
import android.util.MergedConfiguration;
import android.view.IWindow;
import android.view.ViewRootImpl;
import android.view.WindowInsets;
import android.view.WindowLayout;
import android.view.WindowManager.LayoutParams;
import android.window.ClientWindowFrames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import kea.jvm.system.activity.ActivityRecord;
import kea.jvm.system.activity.Lifecycles;
import kea.jvm.system.activity.Tasks;
import kea.jvm.system.display.Screen;
import kea.jvm.system.page.Page;
import kea.jvm.system.process.Processes;

/** Orders and lays out the windows, and tells each whether it is visible and has the focus. */
public final class Windows {
  /** What is on the display: one of the app's windows, or else a page of the system's. */
  public record Layer(AppWindow window, Page page) {
    public boolean isModal() {
      return page != null || window.isModal();
    }
  }

  private final Tasks tasks;
  private final Screen screen;
  private final Processes processes;

  /** Newest first. */
  private final List<AppWindow> all = new ArrayList<>();

  private AppWindow focused;
  private Supplier<Page> shade;
  boolean isInTouchMode = true;

  public Windows(Tasks tasks, Lifecycles lifecycles, Screen screen, Processes processes) {
    this.tasks = tasks;
    this.screen = screen;
    this.processes = processes;
    lifecycles.onChange(this::update);
    lifecycles.onReconfigure(() -> all.forEach(this::announceConfiguration));
    processes.onEnd(
        end -> {
          all.clear();
          focused = null;
        });
  }

  /** Pulls a page over everything, without pausing the app; or, given null, takes it away. */
  public void setShade(Supplier<Page> page) {
    shade = page;
    update();
  }

  public boolean isShadeOpen() {
    return shade != null;
  }

  /** Front first. */
  public List<Layer> layers() {
    List<Layer> layers = new ArrayList<>();
    if (shade != null) {
      layers.add(new Layer(null, shade.get()));
    }
    shownOf(null).forEach(window -> layers.add(new Layer(window, null)));
    for (ActivityRecord record : tasks.records()) {
      if (record.isVisible() && record.standIn() != null) {
        layers.add(new Layer(null, record.standIn().page()));
      }
      shownOf(record).forEach(window -> layers.add(new Layer(window, null)));
    }
    return layers;
  }

  AppWindow focused() {
    return focused;
  }

  /** Front first: dialogs lie over their activity's own window, and popups over their parent. */
  private List<AppWindow> shownOf(ActivityRecord activity) {
    List<AppWindow> shown = new ArrayList<>();
    all.stream()
        .filter(window -> window.activity == activity && window.parent == null && window.isShown())
        .sorted(
            Comparator.comparing(
                window -> window.attributes.type == LayoutParams.TYPE_BASE_APPLICATION))
        .forEach(window -> addWithPopups(window, shown));
    return shown;
  }

  private void addWithPopups(AppWindow window, List<AppWindow> shown) {
    all.stream()
        .filter(popup -> popup.parent == window && popup.isShown())
        .forEach(popup -> addWithPopups(popup, shown));
    shown.add(window);
  }

  AppWindow of(IWindow client) {
    return all.stream().filter(window -> window.client == client).findFirst().orElse(null);
  }

  List<AppWindow> all() {
    return all;
  }

  void update() {
    for (AppWindow window : all) {
      boolean isVisible = window.activity == null || window.activity.isVisible();
      if (isVisible != window.knowsItIsVisible) {
        window.knowsItIsVisible = isVisible;
        processes.send(app -> window.client.dispatchAppVisibility(isVisible));
      }
    }
    AppWindow next = chooseFocus();
    if (next != focused) {
      tellFocus(focused, false);
      focused = next;
      tellFocus(next, true);
    }
  }

  private AppWindow chooseFocus() {
    List<AppWindow> candidates = shownOf(null);
    if (tasks.top().isResumed()) {
      candidates.addAll(shownOf(tasks.top()));
    }
    return candidates.stream()
        .filter(window -> shade == null && !window.has(LayoutParams.FLAG_NOT_FOCUSABLE))
        .findFirst()
        .orElse(null);
  }

  private void tellFocus(AppWindow window, boolean hasFocus) {
    ViewRootImpl root = window == null ? null : window.root();
    if (root != null) {
      processes.send(app -> root.windowFocusChanged(hasFocus));
    }
  }

  /** Places a window, by the same code that Android's window manager uses. */
  ClientWindowFrames layOut(AppWindow window) {
    ClientWindowFrames frames = new ClientWindowFrames();
    frames.attachedFrame = window.parent == null ? null : new Rect(window.parent.frame);
    new WindowLayout()
        .computeFrames(
            window.attributes,
            screen.insets(),
            screen.bounds(),
            screen.bounds(),
            WindowConfiguration.WINDOWING_MODE_FULLSCREEN,
            window.requestedWidth,
            window.requestedHeight,
            WindowInsets.Type.defaultVisible(),
            1,
            frames);
    window.frame.set(frames.frame);
    return frames;
  }

  MergedConfiguration configuration() {
    return new MergedConfiguration(screen.configuration(), screen.override());
  }

  /** The windows of an activity that is about to be made anew are told nothing. */
  private void announceConfiguration(AppWindow window) {
    if (window.isShown()
        && (window.activity == null || !window.activity.mustBeRemadeFor(screen.configuration()))) {
      ClientWindowFrames frames = layOut(window);
      MergedConfiguration configuration = configuration();
      processes.send(
          app ->
              window.client.resized(
                  frames, false, configuration, screen.insets(), true, false, 0, 0, false));
    }
  }
}
