package kea.lab;

import android.app.AlertDialog;
import android.content.Context;
import android.content.Intent;
import android.content.RestrictionsManager;
import android.content.SharedPreferences;
import android.graphics.Color;
import android.graphics.drawable.ColorDrawable;
import android.os.Handler;
import android.os.Looper;
import android.os.SystemClock;
import android.webkit.WebView;
import android.widget.Button;
import android.widget.PopupWindow;
import java.util.Arrays;

/** A script is commands between semicolons, and a command is words between spaces. */
final class Commands {
  private static final int REQUEST = 7;
  private static int countInMemory;
  private static volatile boolean spins = true;

  private Commands() {}

  static void run(LabActivity activity, String script) {
    for (String command : script.split("; ")) {
      run(activity, command.split(" "));
    }
  }

  private static void run(LabActivity activity, String[] words) {
    switch (words[0]) {
      case "" -> {}
      case "start" -> activity.startActivity(intent(activity, words));
      case "ask" -> activity.startActivityForResult(intent(activity, words), REQUEST);
      case "answer" -> activity.setResult(Integer.parseInt(words[1]));
      case "finish" -> activity.finish();
      case "task" -> Lab.say(activity.getTaskId());
      case "orient" -> activity.setRequestedOrientation(Integer.parseInt(words[1]));
      case "dialog" -> dialog(activity);
      case "tokenless" -> dialog(activity.getApplicationContext());
      case "popup" -> popup(activity, Boolean.parseBoolean(words[1]));
      case "count" -> count(activity);
      case "tick" -> Lab.onThread(Commands::tick);
      case "later" -> later(Long.parseLong(words[1]));
      case "throw" -> fail();
      case "throw_on_thread" -> new Thread(Commands::fail).start();
      case "block" -> SystemClock.sleep(Long.parseLong(words[1]));
      case "spin" -> spin();
      case "native" -> absent();
      case "web" -> web(activity);
      case "made_up" -> trustMadeUpAnswer(activity);
      case "component" -> Components.run(activity, words[1]);
      case "device" -> Device.run(activity, words[1]);
      case "other" -> OtherApps.run(activity, words[1]);
      case "reach" -> Lab.onThread(() -> Reach.run(words));
      default -> Lab.say("there is no command " + words[0]);
    }
  }

  /** The words after the first are an activity and flags, such as B CLEAR_TOP. */
  private static Intent intent(Context context, String[] words) {
    Intent intent = new Intent().setClassName(context, "kea.lab.Activities$" + words[1]);
    for (String flag : Arrays.copyOfRange(words, 2, words.length)) {
      Lab.attempt(
          () -> intent.addFlags(Intent.class.getField("FLAG_ACTIVITY_" + flag).getInt(null)));
    }
    return intent;
  }

  private static void dialog(Context context) {
    new AlertDialog.Builder(context)
        .setMessage("Sure?")
        .setPositiveButton("YES", (dialog, button) -> Lab.say("yes"))
        .setOnCancelListener(dialog -> Lab.say("cancelled"))
        .show();
  }

  private static void popup(LabActivity activity, boolean isFocusable) {
    Button button = new Button(activity);
    button.setText("POPUP");
    button.setOnClickListener(view -> Lab.say("popup"));
    PopupWindow popup = new PopupWindow(button, 400, 200, isFocusable);
    popup.setBackgroundDrawable(new ColorDrawable(Color.WHITE));
    popup.setOnDismissListener(() -> Lab.say("dismissed"));
    popup.showAsDropDown(activity.title, 100, 600);
  }

  private static void count(Context context) {
    SharedPreferences stored = context.getSharedPreferences("count", Context.MODE_PRIVATE);
    int countOnDisk = stored.getInt("count", 0) + 1;
    stored.edit().putInt("count", countOnDisk).commit();
    Lab.say("memory=" + ++countInMemory + " disk=" + countOnDisk);
  }

  private static void tick() {
    while (true) {
      SystemClock.sleep(10_000);
      Lab.say("tick");
    }
  }

  private static void later(long millis) {
    long uptime = SystemClock.uptimeMillis();
    long wall = System.currentTimeMillis();
    Runnable tell =
        () -> {
          Lab.say("uptime+" + (SystemClock.uptimeMillis() - uptime));
          Lab.say("wall+" + (System.currentTimeMillis() - wall));
        };
    new Handler(Looper.getMainLooper()).postDelayed(tell, millis);
  }

  private static void fail() {
    throw new IllegalStateException("asked to");
  }

  private static void spin() {
    long turns = 0;
    while (spins) {
      turns++;
    }
    Lab.say(turns);
  }

  /** A phone gives a bundle. The device does not model this service, and makes up a null. */
  private static void trustMadeUpAnswer(Context context) {
    Lab.say(
        context.getSystemService(RestrictionsManager.class).getApplicationRestrictions().size());
  }

  private static native void absent();

  private static void web(LabActivity activity) {
    WebView view = new WebView(activity);
    activity.setContentView(view);
    view.loadData("<p>A page</p>", "text/html", "UTF-8");
  }
}
