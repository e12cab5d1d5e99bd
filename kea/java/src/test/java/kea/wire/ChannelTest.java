package kea.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.json.JSONObject;
import org.junit.jupiter.api.Test;

class ChannelTest {
  private final ByteArrayOutputStream sent = new ByteArrayOutputStream();
  private final Channel channel =
      new Channel(new ByteArrayInputStream("{\"text\":\"é😀\"}\n".getBytes(UTF_8)), sent);

  @Test
  void readsRequestsUntilKeaHangsUp() throws Exception {
    assertEquals("é😀", channel.read().getString("text"));
    assertNull(channel.read());
  }

  @Test
  void sendsAScreenOnlyWhenItHasChanged() throws Exception {
    channel.reply(new JSONObject().put("elapsed", 1), "{\"width\":1}");
    channel.reply(new JSONObject().put("elapsed", 2), "{\"width\":1}");
    channel.reply(new JSONObject(), "{\"width\":2}");
    assertEquals(
        List.of(
            "{\"screen\":{\"width\":1},\"elapsed\":1}",
            "{\"elapsed\":2}",
            "{\"screen\":{\"width\":2}}"),
        sent.toString(UTF_8).lines().toList());
  }
}
