package kea.jvm.system.display;

import android.hardware.display.DisplayManagerGlobal;
import android.hardware.display.IDisplayManagerCallback;
import android.view.Display;
import android.view.DisplayInfo;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.system.process.Processes;

/** {@code IDisplayManager}. */
@Ignores({"getPreferredWideGamutColorSpaceId", "getOverlaySupport", "getWifiDisplayStatus"})
public final class DisplayService {
  private final Screen screen;
  private final Processes processes;
  private IDisplayManagerCallback listener;

  public DisplayService(Screen screen, Processes processes) {
    this.screen = screen;
    this.processes = processes;
    processes.onEnd(end -> listener = null);
  }

  public void announceChange() {
    IDisplayManagerCallback told = listener;
    if (told != null) {
      processes.send(
          app ->
              told.onDisplayEvent(
                  Display.DEFAULT_DISPLAY, DisplayManagerGlobal.EVENT_DISPLAY_CHANGED));
    }
  }

  @Call
  DisplayInfo getDisplayInfo(int display) {
    return display == Display.DEFAULT_DISPLAY ? screen.info() : null;
  }

  @Call
  int[] getDisplayIds() {
    return new int[] {Display.DEFAULT_DISPLAY};
  }

  @Call
  void registerCallbackWithEventMask(IDisplayManagerCallback callback) {
    listener = callback;
  }
}
