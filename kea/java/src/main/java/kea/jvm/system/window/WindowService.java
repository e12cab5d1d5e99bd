package kea.jvm.system.window;

import android.content.res.Configuration;
import android.os.IBinder;
import android.view.IWindowSession;
import android.view.InsetsState;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.system.activity.Tasks;
import kea.jvm.system.display.Screen;

/** {@code IWindowManager}. Animations are off, as kea sets them on a phone. */
@Ignores({
  "getCurrentAnimatorScale",
  "useBLAST",
  "isKeyguardLocked",
  "isKeyguardSecure",
  "removeRotationWatcher"
})
public final class WindowService {
  private final Windows windows;
  private final Tasks tasks;
  private final Screen screen;

  public WindowService(Windows windows, Tasks tasks, Screen screen) {
    this.windows = windows;
    this.tasks = tasks;
    this.screen = screen;
  }

  @Call
  IWindowSession openSession() {
    return Binders.objectOf(IWindowSession.class, new WindowSession(windows, tasks, screen));
  }

  @Call
  boolean isInTouchMode() {
    return windows.isInTouchMode;
  }

  @Call
  void setInTouchMode(boolean isInTouchMode) {
    windows.isInTouchMode = isInTouchMode;
  }

  @Call
  boolean hasNavigationBar() {
    return true;
  }

  @Call
  int watchRotation() {
    return screen.rotation();
  }

  @Call
  boolean getWindowInsets(int display, IBinder token, InsetsState out) {
    out.set(screen.insets(), true);
    return false;
  }

  @Call
  Configuration attachWindowContextToDisplayArea() {
    return screen.configuration();
  }
}
