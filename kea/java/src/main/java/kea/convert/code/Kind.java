package kea.convert.code;

import org.objectweb.asm.Type;

/** What the JVM tells apart and dex does not. A register has one variable for each kind. */
enum Kind {
  INT(Type.INT_TYPE),
  FLOAT(Type.FLOAT_TYPE),
  LONG(Type.LONG_TYPE),
  DOUBLE(Type.DOUBLE_TYPE),
  REFERENCE(Type.getType(Object.class));

  private static final Kind[] ALL = values();

  private final Type type;

  Kind(Type type) {
    this.type = type;
  }

  static Kind of(String descriptor) {
    return switch (descriptor.charAt(0)) {
      case 'F' -> FLOAT;
      case 'J' -> LONG;
      case 'D' -> DOUBLE;
      case 'L', '[' -> REFERENCE;
      default -> INT;
    };
  }

  static Kind ofVariable(int variable) {
    return ALL[variable % ALL.length];
  }

  int variable(int register) {
    return register * ALL.length + ordinal();
  }

  /** This kind's form of an instruction for ints. */
  int opcode(int forInts) {
    return type.getOpcode(forInts);
  }

  int size() {
    return type.getSize();
  }
}
