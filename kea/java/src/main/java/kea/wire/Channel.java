package kea.wire;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import org.json.JSONException;
import org.json.JSONObject;

/** The device's end of the protocol: one line of JSON each way. */
public final class Channel {
  public static final int PROTOCOL = 1;

  private final BufferedReader in;
  private final Writer out;
  private String lastScreen;

  public Channel(InputStream in, OutputStream out) {
    this.in = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8));
    this.out = new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8));
  }

  /** The next request, or null once kea has hung up. */
  public JSONObject read() throws IOException, JSONException {
    String line = in.readLine();
    return line == null ? null : new JSONObject(line);
  }

  public void greet(JSONObject greeting) throws IOException, JSONException {
    send(greeting.put("protocol", PROTOCOL).toString());
  }

  /**
   * Sends a reply, with the screen unless kea has it already.
   *
   * @param screen as JSON, or null
   */
  public void reply(JSONObject fields, String screen) throws IOException {
    if (screen != null && !screen.equals(lastScreen)) {
      lastScreen = screen;
      reply(fields, "screen", screen);
    } else {
      send(fields.toString());
    }
  }

  /** Sends a reply with one more field, whose value is JSON already. */
  public void reply(JSONObject fields, String name, String json) throws IOException {
    String rest = fields.length() == 0 ? "}" : "," + fields.toString().substring(1);
    send("{\"" + name + "\":" + json + rest);
  }

  private void send(String line) throws IOException {
    out.write(line);
    out.write('\n');
    out.flush();
  }
}
