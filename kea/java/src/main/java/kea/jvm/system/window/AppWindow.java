package kea.jvm.system.window;

import android.graphics.Rect;
import android.view.IWindow;
import android.view.View;
import android.view.ViewRootImpl;
import android.view.WindowManager.LayoutParams;
import java.lang.ref.WeakReference;
import kea.jvm.process.Hidden;
import kea.jvm.system.activity.ActivityRecord;

/** What the system knows of one of the app's windows. */
public final class AppWindow {
  final IWindow client;
  final LayoutParams attributes = new LayoutParams();
  final Rect frame = new Rect();

  /** Null for an overlay, which lies over all activities. */
  final ActivityRecord activity;

  final AppWindow parent;
  int requestedWidth;
  int requestedHeight;
  int visibility;
  boolean isLaidOut;
  boolean knowsItIsVisible = true;

  AppWindow(IWindow client, ActivityRecord activity, AppWindow parent) {
    this.client = client;
    this.activity = activity;
    this.parent = parent;
  }

  public ViewRootImpl root() {
    return Hidden.<WeakReference<ViewRootImpl>>get(client.getClass(), client, "mViewAncestor")
        .get();
  }

  public Rect frame() {
    return frame;
  }

  /** How much it darkens what lies behind it, from 0 to 1. */
  public float dimming() {
    return has(LayoutParams.FLAG_DIM_BEHIND) ? attributes.dimAmount : 0;
  }

  public boolean isTouchable() {
    return !has(LayoutParams.FLAG_NOT_TOUCHABLE);
  }

  /** Whether it takes the touches that fall outside it. */
  public boolean isModal() {
    return isTouchable()
        && !has(LayoutParams.FLAG_NOT_FOCUSABLE | LayoutParams.FLAG_NOT_TOUCH_MODAL);
  }

  boolean has(int anyOfFlags) {
    return (attributes.flags & anyOfFlags) != 0;
  }

  boolean isShown() {
    return isLaidOut
        && visibility == View.VISIBLE
        && (activity == null || activity.isVisible())
        && (parent == null || parent.isShown());
  }
}
