package kea.jvm.device;

import android.content.Intent;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import kea.jvm.binder.Binders;
import kea.jvm.process.AndroidProcess;
import kea.jvm.runtime.AppProcess;
import kea.jvm.system.SystemServer;
import kea.jvm.system.display.Appearance;
import org.json.JSONException;
import org.json.JSONObject;

/** Changes the device as its owner would, and back. What it refuses has changed nothing. */
final class Controls {
  private final SystemServer system;
  private final Scheduler scheduler;
  private final SharedStorage storage;

  /** Whether each permission that was set here had been granted before. */
  private final Map<String, Boolean> wasGranted = new HashMap<>();

  Controls(SystemServer system, Scheduler scheduler) {
    this.system = system;
    this.scheduler = scheduler;
    storage = new SharedStorage(system.media);
  }

  /** The files in a copy of the device are still kea's own. */
  void inherit(Controls saved) {
    storage.inherit(saved.storage);
  }

  void apply(JSONObject request) throws JSONException {
    String control = request.getString("control");
    if (control.equals("permission")) {
      setPermission(request.getString("name"), request.getBoolean("granted"));
      return;
    }
    synchronized (Binders.LOCK) {
      Appearance now = system.screen.appearance();
      switch (control) {
        case "start" -> Intents.start(system, request.getJSONObject("intent"));
        case "broadcast" -> Intents.broadcast(system, request.getJSONObject("intent"));
        case "put_file" -> {
          String contents = request.getJSONObject("contents").getString("base64");
          storage.put(request.getString("path"), Base64.getDecoder().decode(contents));
        }
        case "network" -> system.connection.setOnline(request.getBoolean("on"));
        case "dark_theme" -> show(now.withDark(request.getBoolean("on")));
        case "locale" -> show(now.withLocale(Locale.forLanguageTag(request.getString("tag"))));
        case "font_scale" -> show(now.withFontScale(request.getInt("percent") / 100f));
        default -> throw new JSONException("there is no control " + control);
      }
    }
  }

  void undo() {
    scheduler.endProcess(AndroidProcess.End.FORCE_STOPPED);
    synchronized (Binders.LOCK) {
      wasGranted.forEach(system.permissions::set);
      wasGranted.clear();
      storage.takeBack();
      system.connection.setOnline(AppProcess.isNetworkAllowed());
      show(Appearance.USUAL);
    }
  }

  List<String> answer(JSONObject request) throws JSONException {
    String question = request.getString("question");
    return switch (question) {
      case "file" -> SharedStorage.read(request.getString("path"));
      case "folder" -> SharedStorage.list(request.getString("path"));
      case "dark_theme" -> List.of(String.valueOf(system.screen.appearance().isDark()));
      case "permissions" ->
          system.permissions.granted().stream()
              .filter(system.permissions::isChangeable)
              .sorted()
              .toList();
      default -> throw new JSONException("there is no question " + question);
    };
  }

  private void setPermission(String name, boolean isGranted) throws JSONException {
    if (!system.permissions.isChangeable(name)) {
      throw new JSONException("the app asks for no runtime permission " + name);
    }
    boolean held = system.permissions.has(name);
    wasGranted.putIfAbsent(name, held);
    system.permissions.set(name, isGranted);
    if (held && !isGranted) {
      scheduler.endProcess(AndroidProcess.End.KILLED);
    }
  }

  private void show(Appearance next) {
    Appearance last = system.screen.appearance();
    if (next.equals(last)) {
      return;
    }
    system.lifecycles.changeAppearance(next);
    if (!next.locale().equals(last.locale())) {
      system.appComponents.broadcasts.send(
          new Intent(Intent.ACTION_LOCALE_CHANGED)
              .addFlags(Intent.FLAG_RECEIVER_INCLUDE_BACKGROUND));
    }
  }
}
