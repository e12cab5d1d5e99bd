package kea.jvm.runtime.libcore;

import java.util.Random;
import kea.jvm.runtime.AppProcess;

/** Takes the name of {@code ThreadLocalRandom}, which can be neither seeded nor extended. */
public final class SeededLocalRandom extends Random {
  private static final long serialVersionUID = 1;

  private static final ThreadLocal<SeededLocalRandom> OF_THREAD =
      ThreadLocal.withInitial(SeededLocalRandom::forThisThread);

  private SeededLocalRandom(long seed) {
    super(seed);
  }

  public static SeededLocalRandom current() {
    return OF_THREAD.get();
  }

  private static SeededLocalRandom forThisThread() {
    return new SeededLocalRandom(AppProcess.current().nextSeed());
  }
}
