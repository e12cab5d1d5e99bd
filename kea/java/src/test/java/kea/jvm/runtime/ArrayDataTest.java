package kea.jvm.runtime;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArrayDataTest {
  @Test
  void anArrayTooLargeForOneConstantComesBackWhole() {
    long[] data = new Random(1).longs(10_001).toArray();
    long[] filled = new long[data.length];
    Map<Integer, String> pieces = ArrayData.pack(data);
    pieces.forEach((from, piece) -> ArrayData.fill(filled, from, piece));
    assertTrue(pieces.size() > 1);
    assertArrayEquals(data, filled);
  }
}
