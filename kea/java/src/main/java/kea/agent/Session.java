package kea.agent;

import android.graphics.Bitmap;
import android.os.SystemClock;
import android.util.Base64;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import kea.tree.Sliders;
import kea.wire.Channel;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** Greets kea, and answers its requests until it hangs up. */
public final class Session {
  private static final int JPEG_QUALITY = 70;

  private final Phone phone;
  private final Events events;
  private final Screens screens;
  private final Keys keys;
  private final Typist typist;
  private final Watch watch;

  public Session(Phone phone, Events events) {
    this.phone = phone;
    this.events = events;
    screens = new Screens(phone);
    keys = new Keys(phone);
    typist = new Typist(phone, screens, keys);
    watch = new Watch(screens, events);
  }

  public void serve(Channel channel) throws IOException, JSONException {
    channel.greet(new JSONObject());
    for (JSONObject request = channel.read(); request != null; request = channel.read()) {
      long began = SystemClock.uptimeMillis();
      JSONObject reply = new JSONObject();
      String looks = "[]";
      try {
        looks = answer(request, reply, began);
      } catch (Refusal e) {
        reply.put("refused", e.getMessage());
      } catch (JSONException | RuntimeException | LinkageError e) {
        watch.forget();
        reply.put("error", e.toString());
      }
      reply.put("events", events.takeToasts(began));
      channel.reply(reply.put("elapsed", SystemClock.uptimeMillis() - began), "looks", looks);
    }
  }

  private String answer(JSONObject request, JSONObject reply, long began)
      throws IOException, JSONException {
    String verb = request.getString("do");
    if (verb.equals("screenshot")) {
      reply.put("jpeg", screenshot());
    } else if (!verb.equals("nothing")) {
      // What was announced before an input is not its result.
      events.takeChange();
      act(verb, request);
    }
    reply.put("acted", SystemClock.uptimeMillis() - began);
    JSONObject wish = request.optJSONObject("watch");
    return wish == null ? "[]" : watch.looks(wish.getLong("ms"), wish.optBoolean("still"), began);
  }

  private void act(String verb, JSONObject request) throws JSONException {
    switch (verb) {
      case "tap":
        Gesture.tap(phone, request.getInt("x"), request.getInt("y"), Phone.SENT);
        break;
      case "strokes":
        Gesture.play(phone, strokes(request.getJSONArray("paths")));
        break;
      case "set_text":
        typist.setText(request.getInt("x"), request.getInt("y"), request.getString("text"));
        break;
      case "type_text":
        typist.type(request.getString("text"));
        break;
      case "set_progress":
        setProgress(request.getInt("x"), request.getInt("y"), request.getDouble("share"));
        break;
      case "key":
        press(request.getString("key"));
        break;
      case "rotate":
        phone.rotate(request.getBoolean("landscape") ? 1 : 0);
        break;
      case "open_notifications":
        phone.openNotifications();
        break;
      default:
        throw new Refusal("there is no request " + verb);
    }
  }

  private static List<Stroke> strokes(JSONArray paths) throws JSONException {
    List<Stroke> strokes = new ArrayList<>();
    for (int i = 0; i < paths.length(); i++) {
      strokes.add(Stroke.parse(paths.getJSONArray(i)));
    }
    return strokes;
  }

  private void setProgress(int x, int y, double share) {
    if (!Sliders.move(screens.rootAt(x, y), x, y, share)) {
      throw new Refusal("the slider cannot be set, only touched");
    }
  }

  private void press(String key) {
    if (key.equals("search")) {
      typist.pressAction();
    } else {
      keys.press(Keys.codeOf(key));
    }
  }

  private String screenshot() {
    Bitmap picture = phone.screenshot();
    if (picture == null) {
      throw new Refusal("the system gave no screenshot");
    }
    ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
    picture.compress(Bitmap.CompressFormat.JPEG, JPEG_QUALITY, jpeg);
    picture.recycle();
    return Base64.encodeToString(jpeg.toByteArray(), Base64.NO_WRAP);
  }
}
