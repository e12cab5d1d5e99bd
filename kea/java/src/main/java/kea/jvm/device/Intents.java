package kea.jvm.device;

import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.PackageManager;
import android.content.pm.ResolveInfo;
import android.net.Uri;
import java.util.List;
import kea.jvm.system.SystemServer;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** Sends the app intents as a phone's shell does, which reaches only what is exported. */
final class Intents {
  private Intents() {}

  static void start(SystemServer system, JSONObject fields) throws JSONException {
    Intent intent = parse(system, fields).addFlags(Intent.FLAG_ACTIVITY_NEW_TASK);
    List<ResolveInfo> found =
        system.components.activities(intent, intent.getType(), PackageManager.MATCH_DEFAULT_ONLY);
    if (found.isEmpty()) {
      throw new JSONException("no activity of the app takes that intent");
    }
    ActivityInfo activity = found.get(0).activityInfo;
    if (!activity.exported) {
      throw new JSONException(activity.name + " is not exported, so only the app can start it");
    }
    system.windows.setShade(null);
    system.starter.start(intent, intent.getType());
  }

  static void broadcast(SystemServer system, JSONObject fields) throws JSONException {
    system.appComponents.broadcasts.sendFromOutside(parse(system, fields));
  }

  private static Intent parse(SystemServer system, JSONObject fields) throws JSONException {
    String app = system.app.packageName();
    Intent intent = new Intent(fields.optString("action", null));
    String uri = fields.optString("uri", null);
    intent.setDataAndType(uri == null ? null : Uri.parse(uri), fields.optString("mime_type", null));
    if (fields.has("component")) {
      intent.setClassName(app, fields.getString("component"));
    } else {
      intent.setPackage(app);
    }
    JSONArray categories = fields.optJSONArray("categories");
    for (int i = 0; categories != null && i < categories.length(); i++) {
      intent.addCategory(categories.getString(i));
    }
    JSONObject extras = fields.optJSONObject("extras");
    if (extras != null) {
      for (String name : extras.keySet()) {
        putExtra(intent, name, extras.getJSONObject(name));
      }
    }
    return intent;
  }

  private static void putExtra(Intent intent, String name, JSONObject value) throws JSONException {
    String type = value.keys().next();
    switch (type) {
      case "bool" -> intent.putExtra(name, value.getBoolean(type));
      case "int" -> intent.putExtra(name, value.getInt(type));
      case "long" -> intent.putExtra(name, value.getLong(type));
      default -> intent.putExtra(name, value.getString(type));
    }
  }
}
