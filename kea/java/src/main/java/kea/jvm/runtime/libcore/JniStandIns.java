package kea.jvm.runtime.libcore;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The native methods of Jetpack's two small libraries that an app reaches on Android 14. */
public final class JniStandIns {
  private static final String CONICS = "androidx/graphics/path/ConicConverter";
  private static final String COUNTER = "androidx/datastore/core/NativeSharedCounter";
  private static final int MOST_SPLITS = 5;

  private static final AtomicLong LAST_ADDRESS = new AtomicLong();
  private static final Map<Long, AtomicInteger> COUNTERS = new ConcurrentHashMap<>();

  /** Serves the native method of the same name and parameters in this class, which R8 keeps. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  public @interface NativeOf {
    String value();
  }

  private JniStandIns() {}

  /**
   * Approximates a conic by quadratic curves that share their ends, and returns how many it takes.
   * They are written only if they fit.
   */
  @NativeOf(CONICS)
  public static int internalConicToQuadratics(
      float[] conic, int offset, float[] quadratics, float weight, float tolerance) {
    float[] p = Arrays.copyOfRange(conic, offset, offset + 6);
    double bulge = Math.hypot(p[0] - 2 * p[2] + p[4], p[1] - 2 * p[3] + p[5]);
    double error = Math.abs((weight - 1) / (4 * (weight + 1))) * bulge;
    int splits = 0;
    for (; splits < MOST_SPLITS && error > tolerance; splits++) {
      error /= 4;
    }
    int count = 1 << splits;
    if (quadratics.length >= 2 + 4 * count) {
      System.arraycopy(p, 0, quadratics, 0, 2);
      halve(p, weight, splits, quadratics, 2);
    }
    return count;
  }

  /**
   * The counter is shared between an app's processes, and there is only one, so no file is used.
   */
  @NativeOf(COUNTER)
  public static int nativeTruncateFile(int descriptor) {
    return 0;
  }

  @NativeOf(COUNTER)
  public static long nativeCreateSharedCounter(int descriptor) {
    return LAST_ADDRESS.incrementAndGet();
  }

  @NativeOf(COUNTER)
  public static int nativeGetCounterValue(long address) {
    return counterAt(address).get();
  }

  @NativeOf(COUNTER)
  public static int nativeIncrementAndGetCounterValue(long address) {
    return counterAt(address).incrementAndGet();
  }

  private static AtomicInteger counterAt(long address) {
    return COUNTERS.computeIfAbsent(address, unused -> new AtomicInteger());
  }

  /** Writes each piece's control point and end from {@code at}, and returns where they stop. */
  private static int halve(float[] p, float weight, int splits, float[] out, int at) {
    if (splits == 0) {
      System.arraycopy(p, 2, out, at, 4);
      return at + 4;
    }
    float[] first = p.clone();
    float[] second = p.clone();
    for (int axis = 0; axis < 2; axis++) {
      first[2 + axis] = (p[axis] + weight * p[2 + axis]) / (1 + weight);
      second[2 + axis] = (weight * p[2 + axis] + p[4 + axis]) / (1 + weight);
      first[4 + axis] = (first[2 + axis] + second[2 + axis]) / 2;
      second[axis] = first[4 + axis];
    }
    float halfWeight = (float) Math.sqrt((1 + weight) / 2);
    int middle = halve(first, halfWeight, splits - 1, out, at);
    return halve(second, halfWeight, splits - 1, out, middle);
  }
}
