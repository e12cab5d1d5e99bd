package kea.lab;

import android.app.Activity;
import android.content.res.Configuration;
import android.os.Environment;
import android.view.MotionEvent;
import android.view.View;
import android.widget.LinearLayout;
import android.widget.SeekBar;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;

/** The commands that say how the device stands, and what fingers do on it. */
final class Device {
  private Device() {}

  static void run(LabActivity activity, String command) {
    File file = new File(Environment.getExternalStorageDirectory(), "Download/in.txt");
    switch (command) {
      case "appearance" -> sayAppearance(activity.getResources().getConfiguration());
      case "intent" -> Lab.say(activity.getIntent().getData());
      case "file" ->
          Lab.attempt(
              () -> Lab.say(new String(Files.readAllBytes(file.toPath()), StandardCharsets.UTF_8)));
      case "slider" -> ((LinearLayout) activity.title.getParent()).addView(slider(activity));
      case "fingers" -> activity.setContentView(pad(activity));
      default -> Lab.say("there is no command " + command);
    }
  }

  private static void sayAppearance(Configuration now) {
    Lab.say("dark=" + now.isNightModeActive());
    Lab.say(now.getLocales().get(0).toLanguageTag());
    Lab.say("font=" + now.fontScale);
    Lab.say("width=" + now.smallestScreenWidthDp);
  }

  private static View slider(Activity activity) {
    SeekBar slider = new SeekBar(activity);
    slider.setOnSeekBarChangeListener(
        new SeekBar.OnSeekBarChangeListener() {
          @Override
          public void onProgressChanged(SeekBar bar, int progress, boolean isFromUser) {
            Lab.say("progress=" + progress);
          }

          @Override
          public void onStartTrackingTouch(SeekBar bar) {}

          @Override
          public void onStopTrackingTouch(SeekBar bar) {}
        });
    return slider;
  }

  private static View pad(Activity activity) {
    View pad = new View(activity);
    pad.setOnTouchListener(
        (view, event) -> {
          int action = event.getActionMasked();
          if (action == MotionEvent.ACTION_POINTER_DOWN
              || action == MotionEvent.ACTION_POINTER_UP) {
            Lab.say("spread=" + Math.round(event.getX(1) - event.getX(0)));
          }
          return true;
        });
    return pad;
  }
}
