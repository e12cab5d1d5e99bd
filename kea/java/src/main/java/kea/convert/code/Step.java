package kea.convert.code;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The JVM's code for one dex instruction. It names variables, which get their slots later. */
final class Step {
  /** A literal or a move, read as one kind. Only those that something goes on to read are kept. */
  record Copy(AbstractInsnNode source, int variable) {}

  final List<AbstractInsnNode> code = new ArrayList<>(4);
  final List<Copy> copies = new ArrayList<>(0);

  /** The variable for what {@link #code} leaves on the stack, or {@link Graph#NONE}. */
  int result = Graph.NONE;

  /** The register that is written, or {@link Graph#NONE}, and what it then holds. */
  int written = Graph.NONE;

  Value value;

  private final Value[] registers;

  Step(Value[] registers) {
    this.registers = registers;
  }

  Value register(int register) {
    return registers[register];
  }

  Step add(AbstractInsnNode instruction) {
    code.add(instruction);
    return this;
  }

  Step add(int opcode) {
    return add(new InsnNode(opcode));
  }

  Step load(int register, Kind kind) {
    return add(read(registers[register], register, kind));
  }

  Step loadReference(int register) {
    return load(register, Kind.REFERENCE);
  }

  Step push(int number) {
    return add(intConstant(number));
  }

  /** Puts what is on the stack in a register, or drops it if there is none. */
  void store(int register, Value stored) {
    Kind kind = stored.kinds().get(0);
    if (register == Graph.NONE) {
      add(kind.size() == 2 ? Opcodes.POP2 : Opcodes.POP);
      return;
    }
    result = kind.variable(register);
    assume(register, stored);
  }

  /** Copies a value that is a literal or else lies in the register {@code from}. */
  void copy(int to, Value copied, int from) {
    for (Kind kind : copied.kinds()) {
      copies.add(new Copy(read(copied, from, kind), kind.variable(to)));
    }
    assume(to, copied);
  }

  void assume(int register, Value held) {
    written = register;
    value = held;
  }

  private static AbstractInsnNode read(Value value, int register, Kind kind) {
    if (value.bits() == null) {
      return new VarInsnNode(kind.opcode(Opcodes.ILOAD), kind.variable(register));
    }
    long bits = value.bits();
    return switch (kind) {
      case INT -> intConstant((int) bits);
      case FLOAT -> new LdcInsnNode(Float.intBitsToFloat((int) bits));
      case LONG -> new LdcInsnNode(bits);
      case DOUBLE -> new LdcInsnNode(Double.longBitsToDouble(bits));
      case REFERENCE -> new InsnNode(Opcodes.ACONST_NULL);
    };
  }

  private static AbstractInsnNode intConstant(int number) {
    if (number >= -1 && number <= 5) {
      return new InsnNode(Opcodes.ICONST_0 + number);
    }
    if (number == (short) number) {
      return new IntInsnNode(number == (byte) number ? Opcodes.BIPUSH : Opcodes.SIPUSH, number);
    }
    return new LdcInsnNode(number);
  }
}
