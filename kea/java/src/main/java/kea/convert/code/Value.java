package kea.convert.code;

import java.util.List;

/**
 * What is known of a register at one place. A literal has no kind until it is used: the same zero
 * may serve as an int, a float and null.
 *
 * @param kinds what it may be read as, likeliest first; none where paths disagree
 * @param bits the literal, if it is the same on every path
 * @param array its descriptor, if it is the same type of array on every path
 */
record Value(List<Kind> kinds, Long bits, String array) {
  static final Value UNUSABLE = new Value(List.of(), null, null);
  static final Value ZERO = new Value(List.of(Kind.INT, Kind.FLOAT, Kind.REFERENCE), 0L, null);

  static Value of(Kind kind) {
    return new Value(List.of(kind), null, null);
  }

  static Value of(String descriptor) {
    return new Value(
        List.of(Kind.of(descriptor)), null, descriptor.startsWith("[") ? descriptor : null);
  }

  static Value literal(Number number) {
    if (number instanceof Long bits) {
      return new Value(List.of(Kind.LONG, Kind.DOUBLE), bits, null);
    }
    long bits = number.intValue();
    return bits == 0 ? ZERO : new Value(List.of(Kind.INT, Kind.FLOAT), bits, null);
  }

  boolean isZero() {
    return equals(ZERO);
  }

  boolean isReference() {
    return kinds.equals(List.of(Kind.REFERENCE));
  }

  /** What holds where two paths meet. */
  Value join(Value other) {
    if (this == other || equals(other)) {
      return this;
    }
    List<Kind> shared = kinds.stream().filter(other.kinds::contains).toList();
    String sharedArray = isZero() ? other.array : other.isZero() ? array : null;
    Value joined = new Value(shared, null, sharedArray);
    return equals(joined) ? this : joined;
  }
}
