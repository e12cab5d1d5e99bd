package kea.convert.code;

import com.googlecode.d2j.node.insn.FillArrayDataStmtNode;
import com.googlecode.d2j.node.insn.FilledNewArrayStmtNode;
import com.googlecode.d2j.node.insn.Stmt3RNode;
import com.googlecode.d2j.reader.Op;
import kea.jvm.runtime.ArrayData;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Translates the instructions that make, fill, read and write arrays. */
final class ArrayInstructions {
  /** In the order of the JVM's codes for them. */
  private static final String PRIMITIVES = "ZCFDBSIJ";

  private ArrayInstructions() {}

  /** Makes an array of the length that is on the stack. */
  static void make(Step step, String type) {
    int primitive = PRIMITIVES.indexOf(type.charAt(1));
    step.add(
        primitive >= 0
            ? new IntInsnNode(Opcodes.NEWARRAY, Opcodes.T_BOOLEAN + primitive)
            : new TypeInsnNode(
                Opcodes.ANEWARRAY, Type.getType(type.substring(1)).getInternalName()));
  }

  static void makeFilled(Step step, FilledNewArrayStmtNode instruction, int register) {
    String element = instruction.type.substring(1);
    make(step.push(instruction.args.length), instruction.type);
    for (int i = 0; i < instruction.args.length; i++) {
      step.add(Opcodes.DUP).push(i).load(instruction.args[i], Kind.of(element));
      step.add(Type.getType(element).getOpcode(Opcodes.IASTORE));
    }
    step.store(register, Value.of(instruction.type));
  }

  static void fill(Step step, FillArrayDataStmtNode instruction) {
    String owner = Type.getInternalName(ArrayData.class);
    String descriptor = "(Ljava/lang/Object;ILjava/lang/String;)V";
    ArrayData.pack(instruction.array)
        .forEach(
            (from, packed) -> {
              step.loadReference(instruction.ra).push(from).add(new LdcInsnNode(packed));
              step.add(new MethodInsnNode(Opcodes.INVOKESTATIC, owner, "fill", descriptor, false));
            });
  }

  static void access(Step step, Stmt3RNode instruction) {
    Op op = instruction.op;
    boolean reads = op.name().startsWith("AGET");
    Value array = step.register(instruction.b);
    if (array.isZero()) {
      // This throws, so what follows never runs; any value will do that suits every use.
      step.add(Opcodes.ACONST_NULL).add(Opcodes.ARRAYLENGTH).add(Opcodes.POP);
      if (reads) {
        step.copy(instruction.a, op == Op.AGET_WIDE ? Value.literal(0L) : Value.ZERO, Graph.NONE);
      }
      return;
    }
    String element = elementType(op, array);
    step.loadReference(instruction.b).load(instruction.c, Kind.INT);
    if (reads) {
      step.add(Type.getType(element).getOpcode(Opcodes.IALOAD));
      step.store(instruction.a, Value.of(element));
    } else {
      step.load(instruction.a, Kind.of(element));
      step.add(Type.getType(element).getOpcode(Opcodes.IASTORE));
    }
  }

  private static String elementType(Op op, Value array) {
    if (array.array() != null) {
      return array.array().substring(1);
    }
    return switch (op) {
      case AGET_OBJECT, APUT_OBJECT -> "Ljava/lang/Object;";
      case AGET_BOOLEAN, APUT_BOOLEAN, AGET_BYTE, APUT_BYTE -> "B";
      case AGET_CHAR, APUT_CHAR -> "C";
      case AGET_SHORT, APUT_SHORT -> "S";
      default -> throw new IllegalArgumentException(op + " on an array of no known type");
    };
  }
}
