package kea.convert.code;

import com.googlecode.d2j.node.DexMethodNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Writes the body of one method. */
public final class CodeTranslator {
  private final Graph graph;
  private final MethodNode method;
  private final LabelNode[] labels;
  private final Map<Integer, Integer> slots = new HashMap<>();
  private int slotsUsed;
  private int line = Graph.NONE;

  private CodeTranslator(DexMethodNode dex, MethodNode method) {
    this.graph = new Graph(dex.codeNode);
    this.method = method;
    this.labels = new LabelNode[graph.size()];
  }

  /** Gives {@code method} the code of {@code dex}, with no stack maps and its maximums unset. */
  public static void translate(DexMethodNode dex, MethodNode method) {
    new CodeTranslator(dex, method).write(dex);
  }

  private void write(DexMethodNode dex) {
    Kind returned = Kind.of(dex.method.getReturnType());
    Step[] steps =
        Typing.steps(graph, new Instructions(graph, returned, this::label), onEntry(dex));
    Liveness liveness = new Liveness(graph, steps);
    for (int at = 0; at < steps.length; at++) {
      Arrays.stream(graph.handlers(at)).forEach(this::label);
    }
    TryBlocks tries = new TryBlocks(graph, liveness, method, this::label);
    for (int at = 0; at < steps.length; at++) {
      if (steps[at] != null) {
        tries.enter(at);
        writeLabels(at);
        writeStep(steps[at], liveness.after(at));
      }
    }
    tries.finish();
  }

  /** Dex passes the arguments in the last registers. Their variables keep the JVM's first slots. */
  private Value[] onEntry(DexMethodNode dex) {
    List<String> types = new ArrayList<>(List.of(dex.method.getParameterTypes()));
    if ((dex.access & Opcodes.ACC_STATIC) == 0) {
      types.add(0, dex.method.getOwner());
    }
    Value[] registers = new Value[dex.codeNode.totalRegister];
    Arrays.fill(registers, Value.UNUSABLE);
    int register = registers.length - types.stream().mapToInt(t -> Kind.of(t).size()).sum();
    for (String type : types) {
      registers[register] = Value.of(type);
      slot(Kind.of(type).variable(register));
      register += Kind.of(type).size();
    }
    return registers;
  }

  private void writeLabels(int at) {
    if (labels[at] != null) {
      method.instructions.add(labels[at]);
    }
    if (graph.canThrow(at) && graph.line(at) != line) {
      line = graph.line(at);
      LabelNode here = new LabelNode();
      method.instructions.add(here);
      method.instructions.add(new LineNumberNode(line, here));
    }
  }

  private void writeStep(Step step, BitSet live) {
    step.code.forEach(this::add);
    if (step.result != Graph.NONE) {
      if (live.get(step.result)) {
        store(step.result);
      } else {
        add(new InsnNode(Kind.ofVariable(step.result).size() == 2 ? Opcodes.POP2 : Opcodes.POP));
      }
    }
    for (Step.Copy copy : step.copies) {
      if (live.get(copy.variable())) {
        add(copy.source());
        store(copy.variable());
      }
    }
  }

  private void store(int variable) {
    add(new VarInsnNode(Kind.ofVariable(variable).opcode(Opcodes.ISTORE), variable));
  }

  private void add(AbstractInsnNode instruction) {
    if (instruction instanceof VarInsnNode access) {
      access.var = slot(access.var);
    }
    method.instructions.add(instruction);
  }

  private int slot(int variable) {
    Integer slot = slots.putIfAbsent(variable, slotsUsed);
    if (slot != null) {
      return slot;
    }
    slotsUsed += Kind.ofVariable(variable).size();
    return slots.get(variable);
  }

  private LabelNode label(int at) {
    if (labels[at] == null) {
      labels[at] = new LabelNode();
    }
    return labels[at];
  }
}
