package kea.convert.code;

import com.googlecode.d2j.node.TryCatchNode;
import com.googlecode.d2j.reader.Op;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Writes a method's exception table as its code is written.
 *
 * <p>Dex asks that a handler's registers be set only where something can throw, and the JVM all
 * through the block. So a block starts at an instruction that can throw, and breaks off at any
 * where they may not be set.
 */
final class TryBlocks {
  private final Graph graph;
  private final Liveness liveness;
  private final MethodNode method;
  private final IntFunction<LabelNode> labels;

  /** Entries for the handlers that do not take the exception, by their places. */
  private final Map<Integer, LabelNode> droppers = new TreeMap<>();

  private TryCatchNode open;
  private LabelNode start;

  TryBlocks(Graph graph, Liveness liveness, MethodNode method, IntFunction<LabelNode> labels) {
    this.graph = graph;
    this.liveness = liveness;
    this.method = method;
    this.labels = labels;
  }

  /** Call before writing each instruction. */
  void enter(int at) {
    TryCatchNode around = graph.tryAround(at);
    if (open != null && (around != open || !graph.canThrow(at) && !maySpan(at))) {
      close();
    }
    if (open == null && around != null && graph.canThrow(at)) {
      open = around;
      start = mark();
    }
  }

  /** Call after the last instruction. */
  void finish() {
    if (open != null) {
      close();
    }
    droppers.forEach(
        (handler, entry) -> {
          method.instructions.add(entry);
          method.instructions.add(new InsnNode(Opcodes.POP));
          method.instructions.add(new JumpInsnNode(Opcodes.GOTO, labels.apply(handler)));
        });
  }

  private boolean maySpan(int at) {
    Op op = graph.get(at).op;
    BitSet unset = liveness.beforeAny(graph.places(open.handler));
    unset.andNot(liveness.beforeAny(at));
    return unset.isEmpty() && op != Op.MONITOR_EXIT && op != Op.MOVE_EXCEPTION;
  }

  private void close() {
    LabelNode end = mark();
    for (int i = 0; i < open.handler.length; i++) {
      int handler = graph.place(open.handler[i]);
      LabelNode entry =
          graph.get(handler).op == Op.MOVE_EXCEPTION
              ? labels.apply(handler)
              : droppers.computeIfAbsent(handler, unused -> new LabelNode());
      String type = open.type[i] == null ? null : MemberInstructions.internalName(open.type[i]);
      // HotSpot's compilers see that a monitor is released only by a handler of no type.
      method.tryCatchBlocks.add(
          new TryCatchBlockNode(
              start, end, entry, "java/lang/Throwable".equals(type) ? null : type));
    }
    open = null;
  }

  private LabelNode mark() {
    LabelNode here = new LabelNode();
    method.instructions.add(here);
    return here;
  }
}
