package kea.jvm.device;

import android.os.Build;
import java.io.IOException;
import java.util.List;
import kea.jvm.record.DeviceLog;
import kea.jvm.record.Events;
import kea.jvm.runtime.Clock;
import kea.jvm.runtime.Probes;
import kea.jvm.system.packages.InstalledApp;
import kea.wire.Channel;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** Greets kea, and answers its requests until it hangs up. */
public final class Session {
  private final Channel channel;
  private final InstalledApp app;
  private final long seed;
  private final boolean grantsPermissions;
  private Device device;
  private Device.Saved saved;
  private boolean isSpent;

  public Session(Channel channel, InstalledApp app, long seed, boolean grantsPermissions) {
    this.channel = channel;
    this.app = app;
    this.seed = seed;
    this.grantsPermissions = grantsPermissions;
  }

  public void serve() throws IOException, JSONException {
    device = new Device(app, seed, grantsPermissions);
    if (!device.hasIcon()) {
      channel.greet(new JSONObject().put("refused", "the APK has no launcher activity"));
      return;
    }
    channel.greet(
        new JSONObject()
            .put("app", app.packageName())
            .put("version", app.version())
            .put(
                "system",
                "Android %s (API %d)".formatted(Build.VERSION.RELEASE, Build.VERSION.SDK_INT))
            .put("activities", new JSONArray(app.activities())));
    for (JSONObject request = channel.read(); request != null; request = channel.read()) {
      JSONObject reply = answer(request);
      channel.reply(reply, device.screen());
    }
  }

  private JSONObject answer(JSONObject request) throws IOException, JSONException {
    JSONObject reply = new JSONObject();
    long began = Clock.uptimeMillis();
    try {
      switch (request.getString("do")) {
        case "clear" -> renew();
        case "save" -> save();
        case "restore" -> restore();
        default -> device.carryOut(request, reply);
      }
    } catch (JSONException e) {
      reply.put("error", e.getMessage());
    }
    reply.put("elapsed", Math.max(0, Clock.uptimeMillis() - began));
    putList(reply, "events", Events.take());
    reply.put("path", Probes.takePath());
    putList(reply, "reached", Probes.takeReached());
    putList(reply, "compared", Probes.takeCompared());
    putList(reply, "log", DeviceLog.take());
    if (isSpent || device.isSpent()) {
      reply.put("spent", true);
    }
    return reply;
  }

  private void renew() throws IOException {
    device.stopApp();
    isSpent |= device.isSpent();
    device = new Device(app, seed, grantsPermissions);
  }

  private void save() throws IOException, JSONException {
    device.stopApp();
    saved = null;
    try {
      saved = device.save();
    } catch (IOException e) {
      throw new JSONException("the files cannot be copied: " + e);
    }
    restore();
  }

  private void restore() throws IOException, JSONException {
    if (saved == null) {
      throw new JSONException("nothing is saved");
    }
    renew();
    device.restore(saved);
  }

  private static void putList(JSONObject reply, String name, List<?> items) throws JSONException {
    if (!items.isEmpty()) {
      reply.put(name, new JSONArray(items));
    }
  }
}
