package kea.jvm.record;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What has happened on the device since the last reply. */
public final class Events {
  private static final List<Map<String, String>> PENDING = new ArrayList<>();

  private Events() {}

  public static void toast(String text) {
    add(Map.of("kind", "toast", "text", text));
  }

  public static void crash(String stack) {
    add(Map.of("kind", "crash", "stack", stack));
  }

  public static void anr(String reason, String stack) {
    add(Map.of("kind", "anr", "reason", reason, "stack", stack));
  }

  public static void unsupported(String need, String at, String stack) {
    add(Map.of("kind", "unsupported", "need", need, "at", at, "stack", stack));
  }

  static void unmodelled(String call) {
    add(Map.of("kind", "unmodelled", "call", call));
  }

  private static synchronized void add(Map<String, String> event) {
    PENDING.add(event);
  }

  public static synchronized List<Map<String, String>> take() {
    List<Map<String, String>> taken = List.copyOf(PENDING);
    PENDING.clear();
    return taken;
  }
}
