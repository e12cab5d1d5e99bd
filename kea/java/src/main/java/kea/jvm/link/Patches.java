package kea.jvm.link;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** The methods of kea's {@link Patch} classes, by the framework class that each changes. */
final class Patches {
  private final Map<String, List<Replacement>> byTarget = new HashMap<>();

  /** A patch's method; or, with no descriptor, the order to do nothing. */
  private static final class Replacement {
    private final String owner;
    private final String name;
    private final String descriptor;
    private boolean isUsed;

    Replacement(String owner, String name, String descriptor) {
      this.owner = owner;
      this.name = name;
      this.descriptor = descriptor;
    }

    Type[] parameters() {
      return descriptor == null ? new Type[0] : Type.getArgumentTypes(descriptor);
    }

    boolean fits(String method, Type[] given) {
      Type[] taken = parameters();
      String wanted = method.equals(Bytecode.CONSTRUCTOR) ? "construct" : method;
      if (!name.equals(wanted) || taken.length > given.length) {
        return false;
      }
      for (int i = 0; i < taken.length; i++) {
        boolean isAny = taken[i].equals(Type.getType(Object.class));
        if (!taken[i].equals(given[i]) && !(isAny && given[i].getSort() >= Type.ARRAY)) {
          return false;
        }
      }
      return true;
    }
  }

  /** Notes the patches of one of kea's classes, and gives its {@link Original} methods code. */
  void add(ClassNode type) {
    String named = (String) Bytecode.element(type.invisibleAnnotations, Patch.class, "value");
    if (named == null) {
      return;
    }
    String target = named.replace('.', '/');
    List<Replacement> replacements = byTarget.computeIfAbsent(target, key -> new ArrayList<>());
    if (Bytecode.element(type.invisibleAnnotations, Patch.class, "skips") instanceof List<?> all) {
      all.forEach(name -> replacements.add(new Replacement(type.name, (String) name, null)));
    }
    for (MethodNode method : type.methods) {
      if ((method.access & Opcodes.ACC_NATIVE) != 0) {
        callOriginal(method, target);
      } else if ((method.access & Opcodes.ACC_PUBLIC) != 0 && Bytecode.isStatic(method)) {
        replacements.add(new Replacement(type.name, method.name, method.desc));
      }
    }
  }

  private static void callOriginal(MethodNode method, String target) {
    String name = (String) Bytecode.element(method.invisibleAnnotations, Original.class, "value");
    boolean isStatic =
        Boolean.TRUE.equals(
            Bytecode.element(method.invisibleAnnotations, Original.class, "isStatic"));
    Type[] types = Type.getArgumentTypes(method.desc);
    Type[] parameters = Arrays.copyOfRange(types, isStatic ? 0 : 1, types.length);
    method.access &= ~Opcodes.ACC_NATIVE;
    Bytecode.load(method, 0, types);
    method.visitMethodInsn(
        isStatic ? Opcodes.INVOKESTATIC : Opcodes.INVOKEVIRTUAL,
        target,
        Bytecode.movedName(target, name.equals("construct") ? Bytecode.CONSTRUCTOR : name),
        Type.getMethodDescriptor(Type.getReturnType(method.desc), parameters),
        false);
    Bytecode.returnResultOf(method, method.desc);
  }

  Set<String> targets() {
    return byTarget.keySet();
  }

  /**
   * Writes a call of the patch for a method into {@code body}, if it has one.
   *
   * @param given the types of the receiver and the parameters
   */
  boolean writeCall(String target, String method, Type[] given, MethodNode body) {
    for (Replacement replacement : byTarget.getOrDefault(target, List.of())) {
      if (replacement.fits(method, given)) {
        replacement.isUsed = true;
        if (replacement.descriptor == null) {
          body.instructions.add(Bytecode.zero(Type.getReturnType(body.desc)));
          Bytecode.returnResultOf(body, body.desc);
        } else {
          Bytecode.load(body, 0, replacement.parameters());
          body.visitMethodInsn(
              Opcodes.INVOKESTATIC,
              replacement.owner,
              replacement.name,
              replacement.descriptor,
              false);
          Bytecode.returnResultOf(body, replacement.descriptor);
        }
        return true;
      }
    }
    return false;
  }

  List<String> unused() {
    return byTarget.values().stream()
        .flatMap(List::stream)
        .filter(replacement -> !replacement.isUsed)
        .map(replacement -> replacement.owner + "." + replacement.name)
        .toList();
  }
}
