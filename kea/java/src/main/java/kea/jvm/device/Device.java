package kea.jvm.device;

import android.graphics.Point;
import android.view.KeyEvent;
import java.io.IOException;
import java.util.Base64;
import java.util.Map;
import kea.jvm.binder.Binders;
import kea.jvm.process.AndroidProcess;
import kea.jvm.runtime.Clock;
import kea.jvm.system.SystemServer;
import kea.jvm.system.packages.InstalledApp;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** Carries out requests on a device that starts as new, until it is erased. */
final class Device {
  /** How often a long wait looks whether the screen has changed. */
  private static final int WAIT_STEP_MILLIS = 250;

  private static final Map<String, Integer> KEYS =
      Map.of(
          "enter", KeyEvent.KEYCODE_ENTER,
          "menu", KeyEvent.KEYCODE_MENU,
          "delete", KeyEvent.KEYCODE_DEL,
          "tab", KeyEvent.KEYCODE_TAB,
          "volume_up", KeyEvent.KEYCODE_VOLUME_UP,
          "volume_down", KeyEvent.KEYCODE_VOLUME_DOWN);

  private final SystemServer system;
  private final Scheduler scheduler;
  private final Gestures gestures;
  private final Keyboard keyboard;
  private final Observer observer;
  private final Controls controls;
  private String screen;

  Device(InstalledApp app, long seed, boolean grantsPermissions) throws IOException {
    Clock.reset();
    Storage.format(app);
    system = SystemServer.boot(app, seed, grantsPermissions);
    scheduler = new Scheduler(system.processes);
    gestures = new Gestures(system.inputs, scheduler);
    keyboard = new Keyboard(system, scheduler);
    observer = new Observer(system, scheduler);
    controls = new Controls(system, scheduler);
    screen = observer.screen();
  }

  /** What a stopped device keeps besides its files. Its system must serve no app again. */
  record Saved(SystemServer system, Controls controls, long uptime) {}

  /** The app must be stopped, and this device is not to be used afterwards. */
  Saved save() throws IOException {
    Storage.save();
    return new Saved(system, controls, Clock.uptimeMillis());
  }

  /** Makes this new device go on from where that one was saved. */
  void restore(Saved saved) throws IOException {
    Storage.restore();
    inSystem(() -> system.inherit(saved.system()));
    controls.inherit(saved.controls());
    Clock.advanceTo(saved.uptime());
  }

  boolean hasIcon() {
    return system.components.launchIntent() != null;
  }

  boolean isSpent() {
    return scheduler.isSpent();
  }

  String screen() {
    return screen;
  }

  void stopApp() {
    scheduler.endProcess(AndroidProcess.End.FORCE_STOPPED);
  }

  void carryOut(JSONObject request, JSONObject reply) throws IOException, JSONException {
    switch (request.getString("do")) {
      case "dump" -> {}
      case "screenshot" ->
          reply.put("jpeg", Base64.getEncoder().encodeToString(observer.screenshot()));
      case "ask" -> reply.put("answer", new JSONArray(controls.answer(request)));
      case "wait" -> awaitChange(request.getLong("ms"));
      default -> {
        act(request);
        scheduler.settle();
        if (request.getString("do").equals("launch")) {
          observer.noteLaunch();
        }
        screen = observer.screen();
      }
    }
  }

  private void act(JSONObject request) throws JSONException {
    switch (request.getString("do")) {
      case "launch" -> {
        system.launcher.chooseActivity(request.optString("activity", null));
        leaveShade(system.launcher::launchApp);
      }
      case "stop" -> stopApp();
      case "kill" -> killInBackground();
      case "tap" -> gestures.tap(point(request, ""));
      case "long_press" -> gestures.longPress(point(request, ""));
      case "swipe" ->
          gestures.swipe(point(request, ""), point(request, "to_"), request.getInt("ms"));
      case "drag" -> gestures.drag(point(request, ""), point(request, "to_"));
      case "strokes" -> new Fingers(system.inputs, request.getJSONArray("paths")).play(scheduler);
      case "set_progress" -> {
        if (!gestures.setProgress(point(request, ""), request.getDouble("share"))) {
          throw new JSONException("the slider cannot be set, only touched");
        }
      }
      case "control" -> controls.apply(request);
      case "undo" -> controls.undo();
      case "set_text" ->
          keyboard.setText(request.getInt("x"), request.getInt("y"), request.getString("text"));
      case "type_text" -> keyboard.type(request.getString("text"));
      case "key" -> press(request.getString("key"));
      case "open_notifications" -> inSystem(system.appComponents.shade::open);
      case "rotate" -> {
        boolean isLandscape = request.getBoolean("landscape");
        inSystem(() -> system.lifecycles.holdDevice(isLandscape));
      }
      default -> throw new JSONException("there is no request " + request.getString("do"));
    }
  }

  private void press(String key) throws JSONException {
    switch (key) {
      case "home" -> leaveShade(system.launcher::goHome);
      case "recents" -> leaveShade(system.launcher::toggleRecents);
      case "search" -> keyboard.pressAction();
      case "back" -> back();
      default -> {
        if (!KEYS.containsKey(key)) {
          throw new JSONException("there is no key " + key);
        }
        gestures.key(KEYS.get(key));
      }
    }
  }

  private void back() {
    if (system.windows.isShadeOpen()) {
      leaveShade(() -> {});
    } else if (system.tasks.top().standIn() != null) {
      inSystem(system.launcher::back);
    } else {
      gestures.key(KeyEvent.KEYCODE_BACK);
    }
  }

  /** As {@code am kill}, which spares an app that can be seen or has a foreground service. */
  private void killInBackground() throws JSONException {
    if (system.tasks.showsApp() || system.appComponents.services.hasForeground()) {
      throw new JSONException("Android spares an app that is seen or has a foreground service");
    }
    scheduler.endProcess(AndroidProcess.End.KILLED);
  }

  private void awaitChange(long millis) throws IOException {
    String before = screen;
    long until = Clock.after(millis);
    while (screen.equals(before) && Clock.uptimeMillis() < until) {
      long step = Math.min(WAIT_STEP_MILLIS, until - Clock.uptimeMillis());
      boolean isAnythingDue = Clock.nextDue() <= Clock.after(step);
      scheduler.runFor(step);
      if (isAnythingDue || Clock.uptimeMillis() >= until) {
        screen = observer.screen();
      }
    }
  }

  private void leaveShade(Runnable then) {
    inSystem(
        () -> {
          system.windows.setShade(null);
          then.run();
        });
  }

  private static void inSystem(Runnable work) {
    synchronized (Binders.LOCK) {
      work.run();
    }
  }

  private static Point point(JSONObject request, String prefix) throws JSONException {
    return new Point(request.getInt(prefix + "x"), request.getInt(prefix + "y"));
  }
}
