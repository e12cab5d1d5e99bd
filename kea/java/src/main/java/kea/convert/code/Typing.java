package kea.convert.code;

import java.util.BitSet;

/** Translates each instruction again until what is known of the registers before it has settled. */
final class Typing {
  private final Value[][] before;
  private final BitSet stale = new BitSet();

  private Typing(int size) {
    before = new Value[size][];
  }

  /** A step for each instruction, or null for one that nothing reaches. */
  static Step[] steps(Graph graph, Instructions instructions, Value[] onEntry) {
    Typing typing = new Typing(graph.size());
    Step[] steps = new Step[graph.size()];
    typing.reach(0, onEntry);
    for (int at = 0; at >= 0; at = typing.nextStale(at)) {
      typing.stale.clear(at);
      Value[] registers = typing.before[at];
      Step step = instructions.translate(at, registers);
      steps[at] = step;
      for (int handler : graph.handlers(at)) {
        typing.reach(handler, registers);
      }
      if (step.written != Graph.NONE) {
        registers = registers.clone();
        registers[step.written] = step.value;
      }
      for (int next : graph.successors(at)) {
        typing.reach(next, registers);
      }
    }
    return steps;
  }

  private int nextStale(int from) {
    int ahead = stale.nextSetBit(from);
    return ahead >= 0 ? ahead : stale.nextSetBit(0);
  }

  /** Arrays of registers are shared between places, so none is changed once it is stored. */
  private void reach(int at, Value[] registers) {
    Value[] known = before[at];
    Value[] joined = known == null ? registers : known;
    for (int i = 0; known != null && i < known.length; i++) {
      Value value = known[i].join(registers[i]);
      if (value != known[i]) {
        joined = joined == known ? known.clone() : joined;
        joined[i] = value;
      }
    }
    if (joined != known) {
      before[at] = joined;
      stale.set(at);
    }
  }
}
