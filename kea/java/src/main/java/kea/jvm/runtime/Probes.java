package kea.jvm.runtime;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What the app's own code tells as it runs. It outlives the app's processes. */
public final class Probes {
  public static final int MOST_BLOCKS = 1 << 21;

  private static final int MOST_COMPARED = 2000;
  private static final int LONGEST_COMPARED = 60;

  /** Smaller numbers are in every loop, and so say nothing of what was typed. */
  private static final int LEAST_TELLING_NUMBER = 32;

  private static final long NO_NUMBER = Long.MIN_VALUE;

  /** For each block, the last request in which it ran, from 1. */
  private static final int[] LAST_RUN = new int[MOST_BLOCKS];

  private static final List<Integer> UNTOLD_BLOCKS = new ArrayList<>();
  private static final Set<String> COMPARED = new HashSet<>();
  private static final List<String> UNTOLD_TEXTS = new ArrayList<>();
  private static int request = 1;
  private static int path;
  private static volatile String typed;
  private static volatile long typedNumber = NO_NUMBER;

  private Probes() {}

  public static void reach(int block) {
    if (LAST_RUN[block] != request) {
      reachFirst(block);
    }
  }

  public static void compare(Object one, Object other) {
    if (one instanceof String a
        && other instanceof String b
        && a.equals(typed) != b.equals(typed)) {
      note(a.equals(typed) ? b : a);
    }
  }

  /** A bound's neighbours are worth trying too. */
  public static void compare(int one, int other) {
    if ((one == typedNumber) != (other == typedNumber)) {
      long bound = one == typedNumber ? other : one;
      typedNumber = NO_NUMBER;
      for (long near = bound - 1; near <= bound + 1; near++) {
        note(Long.toString(near));
      }
    }
  }

  /** What is compared with a password is one, so that is not followed. */
  public static void follow(String text, boolean isPassword) {
    typed = isPassword || text.isBlank() ? null : text;
    long number = typed != null && text.matches("\\d{1,9}") ? Long.parseLong(text) : 0;
    typedNumber = number >= LEAST_TELLING_NUMBER ? number : NO_NUMBER;
  }

  /** The blocks that have run for the first time since the last call. */
  public static synchronized List<Integer> takeReached() {
    return take(UNTOLD_BLOCKS);
  }

  /** A hash of the set of blocks that have run since the last call, or 0 if none has. */
  public static synchronized int takePath() {
    int taken = path;
    path = 0;
    request++;
    return taken;
  }

  /** The new texts that the last typed one has been compared with. */
  public static synchronized List<String> takeCompared() {
    return take(UNTOLD_TEXTS);
  }

  private static synchronized void reachFirst(int block) {
    if (LAST_RUN[block] == 0) {
      UNTOLD_BLOCKS.add(block);
    }
    LAST_RUN[block] = request;
    path += Integer.rotateLeft((block + 1) * 0x9E3779B1, block);
  }

  private static synchronized void note(String text) {
    if (text.length() <= LONGEST_COMPARED
        && COMPARED.size() < MOST_COMPARED
        && COMPARED.add(text)) {
      UNTOLD_TEXTS.add(text);
    }
  }

  private static <T> List<T> take(List<T> items) {
    List<T> taken = List.copyOf(items);
    items.clear();
    return taken;
  }
}
