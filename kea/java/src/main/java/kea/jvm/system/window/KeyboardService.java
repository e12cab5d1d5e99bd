package kea.jvm.system.window;

import android.os.Binder;
import android.view.inputmethod.ImeTracker;
import com.android.internal.inputmethod.IImeTracker;
import com.android.internal.inputmethod.InputBindResult;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;

/** {@code IInputMethodManager}. No keyboard ever shows, so none hides a widget or takes a Back. */
@Ignores({
  "addClient",
  "showSoftInput",
  "hideSoftInput",
  "getEnabledInputMethodList",
  "getInputMethodList",
  "getEnabledInputMethodSubtypeList",
  "getCurrentInputMethodSubtype",
  "isImeTraceEnabled",
  "isStylusHandwritingAvailableAsUser",
  "reportPerceptibleAsync",
  "removeImeSurfaceFromWindowAsync",
  "getInputMethodWindowVisibleHeight"
})
public final class KeyboardService {
  @Call
  InputBindResult startInputOrWindowGainedFocus() {
    return InputBindResult.NO_IME;
  }

  @Call
  IImeTracker getImeTrackerService() {
    return Binders.objectOf(IImeTracker.class, new Tracker());
  }

  @Ignores({"onProgress", "onFailed", "onCancelled", "onShown", "onHidden"})
  private static final class Tracker {
    @Call
    ImeTracker.Token onRequestShow(String tag) {
      return new ImeTracker.Token(new Binder(), tag);
    }

    @Call
    ImeTracker.Token onRequestHide(String tag) {
      return onRequestShow(tag);
    }
  }
}
