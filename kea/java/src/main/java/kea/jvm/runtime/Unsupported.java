package kea.jvm.runtime;

import java.util.function.BiConsumer;

/** The app needed something that a phone has and this device lacks. */
public final class Unsupported extends Error {
  private static final long serialVersionUID = 1;

  private static volatile BiConsumer<String, Throwable> listener = (need, where) -> {};

  private Unsupported(String need) {
    super(need);
  }

  /** Sets who hears of each need, on the thread that has it, before the app can catch anything. */
  public static void setListener(BiConsumer<String, Throwable> listener) {
    Unsupported.listener = listener;
  }

  /** Reports {@code need}, one line that is equal for repeats, and never returns. */
  public static void need(String need) {
    throw report(need);
  }

  /** As {@link #need}, but leaves the throwing to a caller that has a value to return. */
  public static Unsupported report(String need) {
    AppThreads.checkAlive();
    Unsupported error = new Unsupported(need);
    listener.accept(need, error);
    return error;
  }
}
