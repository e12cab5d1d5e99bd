package kea.jvm.system.apps;

import android.app.Activity;
import android.app.ActivityThread;
import android.content.ComponentName;
import android.content.ContentResolver;
import android.content.Intent;
import android.net.Uri;
import android.provider.MediaStore;
import android.util.Log;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import kea.jvm.binder.Binders;
import kea.jvm.system.data.Samples;
import kea.jvm.system.page.Page;
import kea.jvm.system.page.StandIn;
import kea.jvm.system.process.Processes;

/** A camera that always takes the same picture. Its ids are those of AOSP's LegacyCamera. */
final class CameraApp implements StandIn {
  private static final String PACKAGE = "com.android.camera";
  static final ComponentName NAME = new ComponentName(PACKAGE, PACKAGE + ".Camera");
  private static final int THUMBNAIL_WIDTH = 160;

  private final Launch launch;
  private final Processes processes;
  private boolean hasPicture;

  CameraApp(Launch launch, Processes processes) {
    this.launch = launch;
    this.processes = processes;
  }

  @Override
  public Page page() {
    Page page = new Page(PACKAGE).text("title", "Camera");
    String action = Objects.toString(launch.intent().getAction());
    if (hasPicture) {
      page.button("btn_done", "Done", this::deliver);
    } else if (action.startsWith(MediaStore.ACTION_IMAGE_CAPTURE)) {
      page.button("shutter_button", "Shutter", () -> hasPicture = true);
    }
    return page.button("btn_cancel", "Cancel", () -> launch.finish(Activity.RESULT_CANCELED, null));
  }

  private void deliver() {
    Uri output = launch.intent().getParcelableExtra(MediaStore.EXTRA_OUTPUT, Uri.class);
    if (output == null) {
      launch.finish(
          Activity.RESULT_OK,
          new Intent("inline-data").putExtra("data", Samples.picture(THUMBNAIL_WIDTH)));
      return;
    }
    processes.start(
        thread -> {
          int result = save(output) ? Activity.RESULT_OK : Activity.RESULT_CANCELED;
          synchronized (Binders.LOCK) {
            launch.finish(result, null);
          }
        });
  }

  /** Runs in the app's process. On a phone, what its provider throws goes to the camera. */
  private static boolean save(Uri output) {
    ContentResolver resolver = ActivityThread.currentApplication().getContentResolver();
    try (OutputStream out = resolver.openOutputStream(output)) {
      out.write(Samples.jpeg());
      return true;
    } catch (IOException | RuntimeException e) {
      Log.w("Camera", "cannot save to " + output + ": " + e);
      return false;
    }
  }
}
