package kea.jvm.system.notification;

import android.app.ITransientNotification;
import android.app.ITransientNotificationCallback;
import android.os.IBinder;
import android.view.View;
import android.view.ViewGroup;
import android.widget.TextView;
import android.widget.Toast;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.process.AndroidProcess;
import kea.jvm.process.Hidden;
import kea.jvm.record.Events;
import kea.jvm.runtime.Clock;
import kea.jvm.system.process.Later;
import kea.jvm.system.process.Processes;

/** The calls of {@code INotificationManager} about toasts, which are events and have no window. */
@Ignores({"cancelToast", "finishToken"})
public final class Toasts {
  private static final long SHORT_MILLIS = 2000;
  private static final long LONG_MILLIS = 3500;

  private final Processes processes;
  private final List<Clock.Alarm> hidings = new ArrayList<>();

  public Toasts(Processes processes) {
    this.processes = processes;
    processes.onEnd(
        end -> {
          hidings.forEach(Clock.Alarm::cancel);
          hidings.clear();
        });
  }

  @Call
  void enqueueTextToast(
      String packageName,
      IBinder token,
      CharSequence text,
      int duration,
      boolean isUiContext,
      int display,
      ITransientNotificationCallback callback) {
    if (text != null) {
      Events.toast(text.toString());
    }
    if (text != null && callback != null) {
      show(duration, app -> callback.onToastShown(), app -> callback.onToastHidden());
    }
  }

  /** A toast with a view: the app's own, or any toast of an app older than Android 11. */
  @Call
  void enqueueToast(String packageName, IBinder token, ITransientNotification toast, int duration) {
    Object next = Hidden.get(toast.getClass(), toast, "mNextView");
    View view = (View) (next instanceof WeakReference<?> weak ? weak.get() : next);
    show(
        duration,
        app -> {
          Events.toast(texts(view).collect(Collectors.joining("\n")));
          callbacksOf(toast).forEach(Toast.Callback::onToastShown);
        },
        app -> callbacksOf(toast).forEach(Toast.Callback::onToastHidden));
  }

  private void show(int duration, AndroidProcess.Order shown, AndroidProcess.Order hidden) {
    processes.send(shown);
    long millis = duration == Toast.LENGTH_LONG ? LONG_MILLIS : SHORT_MILLIS;
    hidings.add(Later.after(millis, () -> processes.send(hidden)));
  }

  @SuppressWarnings("unchecked")
  private static List<Toast.Callback> callbacksOf(ITransientNotification toast) {
    return (List<Toast.Callback>) Hidden.call(toast.getClass(), toast, "getCallbacks");
  }

  private static Stream<String> texts(View view) {
    if (view == null || view.getVisibility() != View.VISIBLE) {
      return Stream.empty();
    }
    if (view instanceof ViewGroup group) {
      return Stream.iterate(0, i -> i < group.getChildCount(), i -> i + 1)
          .flatMap(i -> texts(group.getChildAt(i)));
    }
    return view instanceof TextView text ? Stream.of(text.getText().toString()) : Stream.empty();
  }
}
