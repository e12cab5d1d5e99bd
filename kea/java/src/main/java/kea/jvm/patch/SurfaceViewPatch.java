package kea.jvm.patch;

import android.view.SurfaceView;
import android.view.View;
import java.lang.ref.WeakReference;
import java.util.Optional;
import kea.jvm.link.Patch;
import kea.jvm.record.MadeUp;

/** No {@code SurfaceView} gets a surface, so an app that shows one is not as it is on a phone. */
@Patch("android.view.SurfaceView")
final class SurfaceViewPatch {
  private SurfaceViewPatch() {}

  public static void updateSurface(SurfaceView view) {
    if (view.isShown()) {
      WeakReference<SurfaceView> held = new WeakReference<>(view);
      MadeUp.standing(
          "SurfaceView.updateSurface",
          () -> Optional.ofNullable(held.get()).filter(View::isAttachedToWindow).isPresent());
    }
  }
}
