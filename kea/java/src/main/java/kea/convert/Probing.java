package kea.convert;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import kea.jvm.runtime.Probes;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Makes the app's own code tell which of its blocks run, and what it compares. Blocks are numbered
 * as they come, so its classes must be converted in order, on one thread.
 */
final class Probing {
  private static final String PROBES = Type.getInternalName(Probes.class);
  private static final Pattern GENERATED = Pattern.compile(".*/(R|R\\$\\w+|BuildConfig)");

  /** Probes would make a longer method too large for a JVM. */
  private static final int MOST_INSTRUCTIONS = 6000;

  private static final Set<String> COMPARISONS =
      Set.of(
          "java/lang/String.equals",
          "java/lang/String.equalsIgnoreCase",
          "java/lang/String.contentEquals",
          "java/lang/String.startsWith",
          "java/lang/String.endsWith",
          "java/lang/String.contains",
          "java/util/Objects.equals",
          "android/text/TextUtils.equals",
          "kotlin/jvm/internal/Intrinsics.areEqual");

  private final List<String> packages;
  private final StringBuilder table = new StringBuilder();
  private int blocks;

  /** The app's own classes are those in these packages, at any depth. */
  Probing(List<String> packages) {
    this.packages = packages.stream().map(name -> name.replace('.', '/') + "/").toList();
  }

  boolean covers(String name) {
    return packages.stream().anyMatch(name::startsWith) && !GENERATED.matcher(name).matches();
  }

  /** A line for each method: its class, file and name, and the lines of each of its blocks. */
  String table() {
    return table.toString();
  }

  void insert(ClassNode owner, MethodNode method) {
    boolean isGlue = (method.access & Opcodes.ACC_BRIDGE) != 0 || method.name.startsWith("access$");
    isGlue |= (owner.access & Opcodes.ACC_SYNTHETIC) != 0;
    if (isGlue || !covers(owner.name) || blocks + MOST_INSTRUCTIONS >= Probes.MOST_BLOCKS) {
      return;
    }
    InsnList code = method.instructions;
    Set<AbstractInsnNode> joins = new HashSet<>();
    method.tryCatchBlocks.forEach(block -> joins.add(block.handler));
    // HotSpot does not compile a method that could throw past the release of a monitor.
    boolean isWhole = code.size() > MOST_INSTRUCTIONS;
    for (AbstractInsnNode instruction : code) {
      joins.addAll(Flow.targets(instruction));
      isWhole |= instruction.getOpcode() == Opcodes.MONITORENTER;
    }
    List<SortedSet<Integer>> lines = new ArrayList<>();
    boolean begins = true;
    for (AbstractInsnNode instruction : code.toArray()) {
      begins |= !isWhole && joins.contains(instruction);
      if (begins && (instruction.getOpcode() >= 0 || instruction instanceof LineNumberNode)) {
        code.insertBefore(instruction, new LdcInsnNode(blocks++));
        code.insertBefore(instruction, call("reach", "(I)V"));
        lines.add(new TreeSet<>());
        begins = false;
      }
      if (instruction instanceof LineNumberNode number) {
        lines.get(lines.size() - 1).add(number.line);
      } else if (!isWhole) {
        watchOperands(code, instruction);
        begins |= !Flow.targets(instruction).isEmpty();
      }
    }
    String file = owner.sourceFile == null ? "" : owner.sourceFile;
    for (String name : List.of(owner.name.replace('/', '.'), file, method.name + method.desc)) {
      table.append(name.replaceAll("\\p{Cntrl}", "?")).append('\t');
    }
    table.append(lines.stream().map(Probing::listed).collect(Collectors.joining(";"))).append('\n');
  }

  private static void watchOperands(InsnList code, AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    String operands;
    if (opcode >= Opcodes.IF_ICMPEQ && opcode <= Opcodes.IF_ICMPLE) {
      operands = "(II)V";
    } else if (instruction instanceof MethodInsnNode call
        && COMPARISONS.contains(call.owner + "." + call.name)
        && call.desc.matches(
            opcode == Opcodes.INVOKESTATIC ? "\\((L[^;]+;){2}\\)Z" : "\\(L[^;]+;\\)Z")) {
      operands = "(Ljava/lang/Object;Ljava/lang/Object;)V";
    } else {
      return;
    }
    code.insertBefore(instruction, new InsnNode(Opcodes.DUP2));
    code.insertBefore(instruction, call("compare", operands));
  }

  private static String listed(SortedSet<Integer> lines) {
    return lines.stream().map(String::valueOf).collect(Collectors.joining(","));
  }

  private static MethodInsnNode call(String name, String descriptor) {
    return new MethodInsnNode(Opcodes.INVOKESTATIC, PROBES, name, descriptor, false);
  }
}
