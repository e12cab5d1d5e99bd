package kea.convert;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import kea.jvm.runtime.libcore.OwnDexFile;
import kea.jvm.runtime.libcore.SeededLocalRandom;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Makes references link on HotSpot as they do on ART.
 *
 * <p>Apps name classes of other versions of Android, in code that never runs. ART minds only when
 * one is used. HotSpot loads the types of all of a class's methods to reflect on one, so in
 * descriptors each absent class becomes an empty one of another name.
 */
final class Linking {
  private static final String ABSENT = "kea/absent/";

  /** Final classes, which a stand-in cannot extend. */
  private static final Map<String, String> RENAMED =
      Map.of(
          "java/util/concurrent/ThreadLocalRandom", Type.getInternalName(SeededLocalRandom.class),
          "dalvik/system/DexFile", Type.getInternalName(OwnDexFile.class));

  private final Hierarchy hierarchy;
  private final Map<String, String> descriptors = new ConcurrentHashMap<>();
  private final Set<String> placeholders = ConcurrentHashMap.newKeySet();

  Linking(Hierarchy hierarchy) {
    this.hierarchy = hierarchy;
  }

  /** The empty classes that the classes mended so far name. */
  Set<String> placeholders() {
    return placeholders;
  }

  void mend(ClassNode node) {
    node.fields.forEach(field -> field.desc = descriptor(field.desc));
    if (node.outerMethodDesc != null) {
      node.outerMethodDesc = descriptor(node.outerMethodDesc);
    }
    for (MethodNode method : node.methods) {
      method.desc = descriptor(method.desc);
      method.exceptions.removeIf(type -> !hierarchy.isLoadable(type));
      // HotSpot would fail to load the type whenever any exception passed by.
      method.tryCatchBlocks.removeIf(b -> b.type != null && !hierarchy.isLoadable(b.type));
      method.instructions.forEach(instruction -> mend(instruction, node));
    }
  }

  private void mend(AbstractInsnNode instruction, ClassNode in) {
    if (instruction instanceof MethodInsnNode call) {
      boolean special = call.getOpcode() == Opcodes.INVOKESPECIAL;
      if (special
          && call.owner.equals(in.name)
          && !call.name.equals("<init>")
          && !hierarchy.isInterface(in.name)
          && !hierarchy.appDeclares(in.name, call.name, call.desc)) {
        call.owner = in.superName;
      }
      if (special || call.getOpcode() == Opcodes.INVOKESTATIC) {
        call.itf = hierarchy.isInterface(call.owner);
      }
      call.owner = RENAMED.getOrDefault(call.owner, call.owner);
      call.desc = descriptor(call.desc);
    } else if (instruction instanceof FieldInsnNode field) {
      field.desc = descriptor(field.desc);
    } else if (instruction instanceof TypeInsnNode type) {
      type.desc = RENAMED.getOrDefault(type.desc, type.desc);
    }
  }

  private String descriptor(String original) {
    return descriptors.computeIfAbsent(original, unused -> mapClasses(original, this::linkable));
  }

  private String linkable(String name) {
    if (hierarchy.isLoadable(name)) {
      return RENAMED.getOrDefault(name, name);
    }
    placeholders.add(ABSENT + name);
    return ABSENT + name;
  }

  private static String mapClasses(String descriptor, UnaryOperator<String> mapping) {
    StringBuilder mapped = new StringBuilder();
    int done = 0;
    for (int at = descriptor.indexOf('L'); at >= 0; at = descriptor.indexOf('L', done)) {
      int end = descriptor.indexOf(';', at);
      mapped
          .append(descriptor, done, at + 1)
          .append(mapping.apply(descriptor.substring(at + 1, end)));
      done = end;
    }
    return mapped.append(descriptor, done, descriptor.length()).toString();
  }
}
