package kea.jvm.runtime.libcore;

import java.security.Provider;
import java.security.SecureRandom;
import java.security.SecureRandomSpi;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import kea.jvm.runtime.AppProcess;
import kea.jvm.runtime.Replaces;

/** Chance, from the process's seed, so that a replay meets the same values. */
public final class Randomness {
  private Randomness() {}

  /** For a generator that was given none. */
  public static long seed() {
    return AppProcess.current().nextSeed();
  }

  @Replaces(Math.class)
  public static double random() {
    return SeededLocalRandom.current().nextDouble();
  }

  @Replaces(Collections.class)
  public static void shuffle(List<?> list) {
    Collections.shuffle(list, new Random(seed()));
  }

  @Replaces(UUID.class)
  public static UUID randomUUID() {
    long version4 = seed() & ~0xf000L | 0x4000L;
    long standardVariant = seed() >>> 2 | Long.MIN_VALUE;
    return new UUID(version4, standardVariant);
  }

  /** Secure in name only: it serves a device that holds no real secrets. */
  @Replaces(SecureRandom.class)
  public static class SeededSecureRandom extends SecureRandom {
    private static final long serialVersionUID = 1;

    private final Random source = new Random(seed());

    public SeededSecureRandom() {}

    /** On a phone these bytes only add to a seed that is already unpredictable. */
    public SeededSecureRandom(byte[] extraSeed) {}

    protected SeededSecureRandom(SecureRandomSpi engine, Provider provider) {
      super(engine, provider);
    }

    @Override
    public void nextBytes(byte[] bytes) {
      source.nextBytes(bytes);
    }

    @Override
    public byte[] generateSeed(int length) {
      byte[] bytes = new byte[length];
      source.nextBytes(bytes);
      return bytes;
    }
  }
}
