package kea.convert.code;

import com.googlecode.d2j.reader.Op;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.util.Printer;

/**
 * The JVM's instruction for one of dex's sums, comparisons or conversions, found by its name.
 *
 * @param right null if there is one operand
 */
record Arithmetic(int opcode, Kind result, Kind left, Kind right) {
  private static final Map<Op, Arithmetic> BY_OP = new EnumMap<>(Op.class);

  static {
    for (Op op : Op.values()) {
      String[] words = op.name().split("_");
      Arithmetic arithmetic = words.length < 2 ? null : named(words);
      if (arithmetic != null) {
        BY_OP.put(op, arithmetic);
      }
    }
  }

  /** Null for any other instruction. Dex's {@code not} is an exclusive or, with minus one. */
  static Arithmetic of(Op op) {
    return BY_OP.get(op);
  }

  private static Arithmetic named(String[] words) {
    String verb = words[0];
    if (words[1].equals("TO")) {
      boolean narrows = List.of("BYTE", "CHAR", "SHORT").contains(words[2]);
      Kind to = narrows ? Kind.INT : Kind.valueOf(words[2]);
      int opcode = opcode(verb.charAt(0) + "2" + words[2].charAt(0));
      return new Arithmetic(opcode, to, Kind.valueOf(verb), null);
    }
    if (!List.of("INT", "LONG", "FLOAT", "DOUBLE").contains(words[1])) {
      return null;
    }
    Kind kind = Kind.valueOf(words[1]);
    String name = words[1].charAt(0) + verb;
    return switch (verb) {
      case "CMP", "CMPL", "CMPG" -> new Arithmetic(opcode(name), Kind.INT, kind, kind);
      case "SHL", "SHR", "USHR" -> new Arithmetic(opcode(name), kind, kind, Kind.INT);
      case "NEG" -> new Arithmetic(opcode(name), kind, kind, null);
      case "NOT" -> new Arithmetic(kind.opcode(Opcodes.IXOR), kind, kind, kind);
      case "RSUB" -> new Arithmetic(Opcodes.ISUB, kind, kind, kind);
      default -> new Arithmetic(opcode(name), kind, kind, kind);
    };
  }

  private static int opcode(String name) {
    return List.of(Printer.OPCODES).indexOf(name);
  }
}
