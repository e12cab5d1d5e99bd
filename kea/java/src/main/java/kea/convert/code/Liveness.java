package kea.convert.code;

import java.util.Arrays;
import java.util.BitSet;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Which variables hold something that may yet be read. */
final class Liveness {
  private final Graph graph;
  private final BitSet[] before;

  Liveness(Graph graph, Step[] steps) {
    this.graph = graph;
    before = new BitSet[steps.length];
    Arrays.setAll(before, at -> new BitSet());
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int at = steps.length - 1; at >= 0; at--) {
        if (steps[at] != null) {
          BitSet live = through(at, steps[at]);
          changed |= !live.equals(before[at]);
          before[at] = live;
        }
      }
    }
  }

  BitSet after(int at) {
    return beforeAny(graph.successors(at));
  }

  BitSet beforeAny(int... places) {
    BitSet live = new BitSet();
    for (int place : places) {
      live.or(before[place]);
    }
    return live;
  }

  private BitSet through(int at, Step step) {
    BitSet after = after(at);
    BitSet live = (BitSet) after.clone();
    if (step.result != Graph.NONE) {
      live.clear(step.result);
    }
    step.copies.forEach(copy -> live.clear(copy.variable()));
    for (Step.Copy copy : step.copies) {
      if (after.get(copy.variable())) {
        markRead(copy.source(), live);
      }
    }
    step.code.forEach(instruction -> markRead(instruction, live));
    for (int handler : graph.handlers(at)) {
      live.or(before[handler]);
    }
    return live;
  }

  private static void markRead(AbstractInsnNode instruction, BitSet live) {
    if (instruction instanceof VarInsnNode load) {
      live.set(load.var);
    }
  }
}
