package kea.jvm.runtime;

/** Tells when one thread reads a clock that stands still so often that it must be waiting on it. */
final class SpinWatch {
  /** More than honest work reads in one frame. */
  private static final int READS_TO_SUSPECT = 200_000;

  private static final int READS_TO_CONFIRM = 2_000;

  private long instant;
  private int reads;
  private boolean spinning;

  boolean spinsAt(long now) {
    if (now != instant) {
      spinning = spinning && reads == 0;
      instant = now;
      reads = 0;
    }
    if (++reads < (spinning ? READS_TO_CONFIRM : READS_TO_SUSPECT)) {
      return false;
    }
    spinning = true;
    reads = 0;
    return true;
  }
}
