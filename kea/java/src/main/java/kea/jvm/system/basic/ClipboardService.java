package kea.jvm.system.basic;

import android.content.ClipData;
import android.content.ClipDescription;
import android.content.IOnPrimaryClipChangedListener;
import android.text.TextUtils;
import java.util.ArrayList;
import java.util.List;
import kea.jvm.binder.Call;
import kea.jvm.binder.Parcels;
import kea.jvm.process.Blame;
import kea.jvm.system.process.Processes;

/** {@code IClipboard}. */
final class ClipboardService {
  private final Processes processes;
  private final List<IOnPrimaryClipChangedListener> listeners = new ArrayList<>();
  private ClipData clip;

  ClipboardService(Processes processes) {
    this.processes = processes;
    processes.onEnd(end -> listeners.clear());
  }

  @Call
  void setPrimaryClip(ClipData given) {
    if (given == null || given.getItemCount() == 0) {
      throw Blame.onApp(new IllegalArgumentException("No items"));
    }
    change(Parcels.copy(given, ClipData.CREATOR));
  }

  @Call
  void clearPrimaryClip() {
    change(null);
  }

  private void change(ClipData next) {
    clip = next;
    listeners.forEach(listener -> processes.send(thread -> listener.dispatchPrimaryClipChanged()));
  }

  @Call
  ClipData getPrimaryClip() {
    return Parcels.copy(clip, ClipData.CREATOR);
  }

  @Call
  ClipDescription getPrimaryClipDescription() {
    return clip == null ? null : getPrimaryClip().getDescription();
  }

  @Call
  boolean hasPrimaryClip() {
    return clip != null;
  }

  @Call
  boolean hasClipboardText() {
    return clip != null && !TextUtils.isEmpty(clip.getItemAt(0).getText());
  }

  @Call
  void addPrimaryClipChangedListener(IOnPrimaryClipChangedListener listener) {
    listeners.add(listener);
  }

  @Call
  void removePrimaryClipChangedListener(IOnPrimaryClipChangedListener listener) {
    listeners.remove(listener);
  }
}
