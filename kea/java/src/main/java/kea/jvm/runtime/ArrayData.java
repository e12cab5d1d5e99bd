package kea.jvm.runtime;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;

/**
 * Dex's array literals, kept in strings: an instruction for each element would overfill methods.
 */
public final class ArrayData {
  /** A string constant holds 65,535 bytes, and one of these may take two. */
  private static final int MOST_BYTES = 32_000;

  private ArrayData() {}

  /**
   * Packs an array of bytes, shorts, ints or longs in pieces, by the index at which each starts.
   */
  public static Map<Integer, String> pack(Object data) {
    int length = Array.getLength(data);
    int width =
        data instanceof long[] ? 8 : data instanceof int[] ? 4 : data instanceof short[] ? 2 : 1;
    Map<Integer, String> pieces = new TreeMap<>();
    for (int from = 0; from < length; from += MOST_BYTES / width) {
      StringBuilder piece = new StringBuilder();
      for (int i = from; i < Math.min(length, from + MOST_BYTES / width); i++) {
        for (int shift = 8 * width - 8; shift >= 0; shift -= 8) {
          piece.append((char) (Array.getLong(data, i) >> shift & 0xff));
        }
      }
      pieces.put(from, piece.toString());
    }
    return pieces;
  }

  /** Unpacks a piece into an array of any primitive type of the same width. */
  public static void fill(Object array, int from, String piece) {
    ByteBuffer bytes = ByteBuffer.wrap(piece.getBytes(StandardCharsets.ISO_8859_1));
    for (int i = from; bytes.hasRemaining(); i++) {
      if (array instanceof int[] ints) {
        ints[i] = bytes.getInt();
      } else if (array instanceof byte[] small) {
        small[i] = bytes.get();
      } else if (array instanceof float[] floats) {
        floats[i] = bytes.getFloat();
      } else if (array instanceof char[] chars) {
        chars[i] = bytes.getChar();
      } else if (array instanceof short[] shorts) {
        shorts[i] = bytes.getShort();
      } else if (array instanceof long[] longs) {
        longs[i] = bytes.getLong();
      } else if (array instanceof double[] doubles) {
        doubles[i] = bytes.getDouble();
      } else {
        ((boolean[]) array)[i] = bytes.get() != 0;
      }
    }
  }
}
