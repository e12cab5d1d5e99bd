package kea.jvm.record;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/**
 * Keeps track of the calls that the model answers without knowing what a phone would say, so that a
 * crash that follows from such an answer is not taken for the app's bug.
 */
public final class MadeUp {
  private static final Set<String> TOLD = ConcurrentHashMap.newKeySet();
  private static final ThreadLocal<String> IN_THIS_TURN = new ThreadLocal<>();

  /** The call that gave each type as null, during the life of this process. */
  private static final Map<String, String> NULLS = new ConcurrentHashMap<>();

  private static final Map<String, BooleanSupplier> STANDING = new ConcurrentHashMap<>();

  private MadeUp() {}

  /** A call whose result is made up. */
  public static void answer(String call) {
    effect(call);
    IN_THIS_TURN.set(call);
  }

  /** A call that gave null in place of a {@code type}, which the app may keep and use later. */
  public static void nullAnswer(String call, Class<?> type) {
    answer(call);
    if (!type.getName().startsWith("java.")) {
      NULLS.put(type.getName(), call);
    }
  }

  /** A call whose missing effect may lead to a crash for as long as a condition holds. */
  public static void standing(String call, BooleanSupplier holds) {
    effect(call);
    STANDING.put(call, holds);
  }

  /** A call that has no result, and whose effect is missing. */
  public static void effect(String call) {
    if (TOLD.add(call)) {
      Events.unmodelled(call);
    }
  }

  /** The calling thread has finished a message of its looper. */
  public static void endTurn() {
    IN_THIS_TURN.set(null);
  }

  public static void endProcess() {
    NULLS.clear();
    STANDING.clear();
  }

  /** The made-up answer that may have led the calling thread to throw {@code cause}, or null. */
  public static String behind(Throwable cause) {
    if (cause instanceof NullPointerException && cause.getMessage() != null) {
      for (Map.Entry<String, String> given : NULLS.entrySet()) {
        if (cause.getMessage().contains("\"" + given.getKey() + ".")) {
          return given.getValue();
        }
      }
    }
    return STANDING.keySet().stream()
        .filter(call -> STANDING.get(call).getAsBoolean())
        .findFirst()
        .orElse(IN_THIS_TURN.get());
  }
}
