package kea.convert.code;

import com.googlecode.d2j.DexLabel;
import com.googlecode.d2j.node.DexCodeNode;
import com.googlecode.d2j.node.DexDebugNode.DexDebugOpNode;
import com.googlecode.d2j.node.TryCatchNode;
import com.googlecode.d2j.node.insn.BaseSwitchStmtNode;
import com.googlecode.d2j.node.insn.DexLabelStmtNode;
import com.googlecode.d2j.node.insn.DexStmtNode;
import com.googlecode.d2j.node.insn.JumpStmtNode;
import com.googlecode.d2j.node.insn.Stmt1RNode;
import com.googlecode.d2j.reader.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** A method's dex instructions, by number, and the ways from each to the others. */
final class Graph {
  static final int NONE = -1;

  private final List<DexStmtNode> instructions = new ArrayList<>();
  private final Map<DexLabel, Integer> places = new IdentityHashMap<>();
  private final int[][] successors;
  private final TryCatchNode[] tries;
  private final int[] lines;

  Graph(DexCodeNode code) {
    for (DexStmtNode statement : code.stmts) {
      if (statement instanceof DexLabelStmtNode label) {
        places.put(label.label, size());
      } else {
        instructions.add(statement);
      }
    }
    successors = new int[size()][];
    Arrays.setAll(successors, this::findSuccessors);
    tries = new TryCatchNode[size()];
    for (TryCatchNode block : code.tryStmts == null ? List.<TryCatchNode>of() : code.tryStmts) {
      Arrays.fill(tries, place(block.start), place(block.end), block);
    }
    lines = findLines(code);
  }

  int size() {
    return instructions.size();
  }

  DexStmtNode get(int at) {
    return instructions.get(at);
  }

  int place(DexLabel label) {
    return places.get(label);
  }

  /** What may run next if nothing is thrown. */
  int[] successors(int at) {
    return successors[at];
  }

  /** The try block that the instruction lies in, or null. */
  TryCatchNode tryAround(int at) {
    return tries[at];
  }

  /** Like ART, this takes the release of a monitor never to throw. */
  boolean canThrow(int at) {
    Op op = get(at).op;
    return op.canThrow() && op != Op.MONITOR_EXIT || op == Op.FILL_ARRAY_DATA;
  }

  /** Where an exception from the instruction may go. */
  int[] handlers(int at) {
    return tries[at] == null || !canThrow(at) ? new int[0] : places(tries[at].handler);
  }

  int[] places(DexLabel[] labels) {
    int[] found = new int[labels.length];
    Arrays.setAll(found, i -> place(labels[i]));
    return found;
  }

  /** The register that takes what this instruction returns, or {@link #NONE}. */
  int resultRegister(int at) {
    Op next = at + 1 < size() ? get(at + 1).op : Op.NOP;
    boolean kept =
        next == Op.MOVE_RESULT || next == Op.MOVE_RESULT_WIDE || next == Op.MOVE_RESULT_OBJECT;
    return kept ? ((Stmt1RNode) get(at + 1)).a : NONE;
  }

  /** The line of source, or {@link #NONE}. */
  int line(int at) {
    return lines[at];
  }

  private int[] findSuccessors(int at) {
    DexStmtNode instruction = get(at);
    int[] jumps = new int[0];
    if (instruction instanceof JumpStmtNode jump) {
      jumps = new int[] {place(jump.label)};
    } else if (instruction instanceof BaseSwitchStmtNode choice) {
      jumps = places(choice.labels);
    }
    if (!instruction.op.canContinue() || at + 1 == size()) {
      return jumps;
    }
    int[] all = Arrays.copyOf(jumps, jumps.length + 1);
    all[jumps.length] = at + 1;
    return all;
  }

  private int[] findLines(DexCodeNode code) {
    int[] found = new int[size() + 1];
    Arrays.fill(found, NONE);
    if (code.debugNode != null && code.debugNode.debugNodes != null) {
      for (DexDebugOpNode note : code.debugNode.debugNodes) {
        if (note instanceof DexDebugOpNode.LineNumber number && places.containsKey(note.label)) {
          found[place(note.label)] = number.line;
        }
      }
    }
    Arrays.setAll(found, at -> found[at] == NONE && at > 0 ? found[at - 1] : found[at]);
    return found;
  }
}
