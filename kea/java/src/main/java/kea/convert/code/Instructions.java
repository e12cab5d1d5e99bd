package kea.convert.code;

import static kea.convert.code.MemberInstructions.internalName;

import com.googlecode.d2j.DexLabel;
import com.googlecode.d2j.DexType;
import com.googlecode.d2j.dex.Dex2Asm;
import com.googlecode.d2j.node.insn.AbstractMethodStmtNode;
import com.googlecode.d2j.node.insn.BaseSwitchStmtNode;
import com.googlecode.d2j.node.insn.ConstStmtNode;
import com.googlecode.d2j.node.insn.DexStmtNode;
import com.googlecode.d2j.node.insn.FieldStmtNode;
import com.googlecode.d2j.node.insn.FillArrayDataStmtNode;
import com.googlecode.d2j.node.insn.FilledNewArrayStmtNode;
import com.googlecode.d2j.node.insn.JumpStmtNode;
import com.googlecode.d2j.node.insn.PackedSwitchStmtNode;
import com.googlecode.d2j.node.insn.SparseSwitchStmtNode;
import com.googlecode.d2j.node.insn.Stmt1RNode;
import com.googlecode.d2j.node.insn.Stmt2R1NNode;
import com.googlecode.d2j.node.insn.Stmt2RNode;
import com.googlecode.d2j.node.insn.Stmt3RNode;
import com.googlecode.d2j.node.insn.TypeStmtNode;
import com.googlecode.d2j.reader.Op;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Translates any one instruction, given what the registers hold before it. */
final class Instructions {
  private static final Value AN_INT = Value.of(Kind.INT);
  private static final Value AN_OBJECT = Value.of(Kind.REFERENCE);

  private final Graph graph;
  private final Kind returned;
  private final IntFunction<LabelNode> labels;

  Instructions(Graph graph, Kind returned, IntFunction<LabelNode> labels) {
    this.graph = graph;
    this.returned = returned;
    this.labels = labels;
  }

  Step translate(int at, Value[] registers) {
    Step step = new Step(registers);
    DexStmtNode instruction = graph.get(at);
    if (Arithmetic.of(instruction.op) != null) {
      compute(step, instruction, Arithmetic.of(instruction.op));
    } else if (instruction instanceof AbstractMethodStmtNode call) {
      MemberInstructions.call(step, call, graph.resultRegister(at));
    } else if (instruction instanceof FieldStmtNode field) {
      MemberInstructions.access(step, field);
    } else if (instruction instanceof ConstStmtNode constant) {
      constant(step, constant);
    } else if (instruction instanceof Stmt1RNode single) {
      withRegister(step, single);
    } else if (instruction instanceof Stmt2RNode pair) {
      lengthOrMove(step, pair);
    } else if (instruction instanceof JumpStmtNode jump) {
      jump(step, jump);
    } else if (instruction instanceof BaseSwitchStmtNode choice) {
      choose(step, choice, labels.apply(at + 1));
    } else if (instruction instanceof TypeStmtNode typed) {
      withType(step, typed);
    } else if (instruction instanceof Stmt3RNode access) {
      ArrayInstructions.access(step, access);
    } else if (instruction instanceof FilledNewArrayStmtNode filled) {
      ArrayInstructions.makeFilled(step, filled, graph.resultRegister(at));
    } else if (instruction instanceof FillArrayDataStmtNode fill) {
      ArrayInstructions.fill(step, fill);
    } else if (instruction.op == Op.RETURN_VOID) {
      step.add(Opcodes.RETURN);
    } else if (instruction.op != Op.NOP) {
      throw new IllegalArgumentException("unknown instruction " + instruction.op);
    }
    return step;
  }

  private static void compute(Step step, DexStmtNode instruction, Arithmetic sum) {
    int target;
    if (instruction instanceof Stmt3RNode three) {
      target = three.a;
      step.load(three.b, sum.left()).load(three.c, sum.right());
    } else if (instruction instanceof Stmt2R1NNode literal) {
      target = literal.distReg;
      step.load(literal.srcReg, Kind.INT).push(literal.content);
      if (literal.op == Op.RSUB_INT || literal.op == Op.RSUB_INT_LIT8) {
        step.add(Opcodes.SWAP);
      }
    } else {
      Stmt2RNode two = (Stmt2RNode) instruction;
      target = two.a;
      if (two.op == Op.NOT_INT || two.op == Op.NOT_LONG) {
        step.load(two.b, sum.left())
            .add(new LdcInsnNode(two.op == Op.NOT_INT ? (Object) (-1) : (Object) (-1L)));
      } else if (sum.right() == null) {
        step.load(two.b, sum.left());
      } else {
        step.load(two.a, sum.left()).load(two.b, sum.right());
      }
    }
    step.add(sum.opcode()).store(target, Value.of(sum.result()));
  }

  private static void constant(Step step, ConstStmtNode constant) {
    if (constant.value instanceof Number number) {
      step.copy(constant.a, Value.literal(number), Graph.NONE);
    } else if (constant.value instanceof DexType type && type.desc.length() == 1) {
      // The JVM has no constant for a primitive's class.
      MethodType returning = MethodType.fromMethodDescriptorString("()" + type.desc, null);
      String box = Type.getInternalName(returning.wrap().returnType());
      step.add(new FieldInsnNode(Opcodes.GETSTATIC, box, "TYPE", "Ljava/lang/Class;"));
      step.store(constant.a, AN_OBJECT);
    } else {
      step.add(new LdcInsnNode(Dex2Asm.convertConstantValue(constant.value)));
      step.store(constant.a, AN_OBJECT);
    }
  }

  private void withRegister(Step step, Stmt1RNode instruction) {
    switch (instruction.op) {
      case RETURN, RETURN_WIDE, RETURN_OBJECT ->
          step.load(instruction.a, returned).add(returned.opcode(Opcodes.IRETURN));
      case THROW -> step.loadReference(instruction.a).add(Opcodes.ATHROW);
      case MONITOR_ENTER -> step.loadReference(instruction.a).add(Opcodes.MONITORENTER);
      case MONITOR_EXIT -> step.loadReference(instruction.a).add(Opcodes.MONITOREXIT);
      case MOVE_EXCEPTION -> step.store(instruction.a, AN_OBJECT);
      default -> {
        // A result is stored by the call that makes it.
      }
    }
  }

  private static void lengthOrMove(Step step, Stmt2RNode instruction) {
    if (instruction.op == Op.ARRAY_LENGTH) {
      step.loadReference(instruction.b).add(Opcodes.ARRAYLENGTH).store(instruction.a, AN_INT);
    } else {
      step.copy(instruction.a, step.register(instruction.b), instruction.b);
    }
  }

  private static void withType(Step step, TypeStmtNode instruction) {
    String name = internalName(instruction.type);
    switch (instruction.op) {
      case NEW_INSTANCE -> step.add(new TypeInsnNode(Opcodes.NEW, name));
      case NEW_ARRAY ->
          ArrayInstructions.make(step.load(instruction.b, Kind.INT), instruction.type);
      case CHECK_CAST ->
          step.loadReference(instruction.a).add(new TypeInsnNode(Opcodes.CHECKCAST, name));
      default -> step.loadReference(instruction.b).add(new TypeInsnNode(Opcodes.INSTANCEOF, name));
    }
    step.store(
        instruction.a, instruction.op == Op.INSTANCE_OF ? AN_INT : Value.of(instruction.type));
  }

  private void jump(Step step, JumpStmtNode jump) {
    // Both machines list their comparisons in the same order.
    int withZero = jump.op.ordinal() - Op.IF_EQZ.ordinal();
    int withOther = jump.op.ordinal() - Op.IF_EQ.ordinal();
    int opcode = Opcodes.GOTO;
    if (withZero >= 0) {
      boolean object = step.register(jump.a).isReference();
      step.load(jump.a, object ? Kind.REFERENCE : Kind.INT);
      opcode = (object ? Opcodes.IFNULL : Opcodes.IFEQ) + withZero;
    } else if (withOther >= 0) {
      boolean objects = step.register(jump.a).isReference() || step.register(jump.b).isReference();
      Kind kind = objects ? Kind.REFERENCE : Kind.INT;
      step.load(jump.a, kind).load(jump.b, kind);
      opcode = (objects ? Opcodes.IF_ACMPEQ : Opcodes.IF_ICMPEQ) + withOther;
    }
    step.add(new JumpInsnNode(opcode, label(jump.label)));
  }

  private void choose(Step step, BaseSwitchStmtNode choice, LabelNode otherwise) {
    LabelNode[] cases = Arrays.stream(choice.labels).map(this::label).toArray(LabelNode[]::new);
    step.load(choice.a, Kind.INT);
    if (cases.length == 0) {
      step.add(Opcodes.POP);
    } else if (choice instanceof PackedSwitchStmtNode packed) {
      int last = packed.firstCase + cases.length - 1;
      step.add(new TableSwitchInsnNode(packed.firstCase, last, otherwise, cases));
    } else {
      step.add(new LookupSwitchInsnNode(otherwise, ((SparseSwitchStmtNode) choice).cases, cases));
    }
  }

  private LabelNode label(DexLabel label) {
    return labels.apply(graph.place(label));
  }
}
