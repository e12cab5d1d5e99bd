package kea.jvm.link;

import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Small steps of reading and writing classes. */
final class Bytecode {
  static final String MOVED_PREFIX = "$$robo$$";
  static final String CONSTRUCTOR = "__constructor__";

  private Bytecode() {}

  static ClassNode read(byte[] bytes) {
    ClassNode node = new ClassNode();
    new ClassReader(bytes).accept(node, 0);
    return node;
  }

  static byte[] write(ClassNode node) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    node.accept(writer);
    return writer.toByteArray();
  }

  /** The name to which Robolectric has moved a method's own code. */
  static String movedName(String owner, String method) {
    return MOVED_PREFIX + owner.replace('/', '_').replace('$', '_') + "$" + method;
  }

  static boolean isStatic(MethodNode method) {
    return (method.access & Opcodes.ACC_STATIC) != 0;
  }

  static int asPublic(int access) {
    return access & ~(Opcodes.ACC_PRIVATE | Opcodes.ACC_PROTECTED) | Opcodes.ACC_PUBLIC;
  }

  static void erase(MethodNode method) {
    method.instructions.clear();
    method.tryCatchBlocks.clear();
    method.localVariables = null;
  }

  /** Pushes the values of these types, which start at a slot of the locals. */
  static void load(MethodNode method, int firstSlot, Type... types) {
    int slot = firstSlot;
    for (Type type : types) {
      method.visitVarInsn(type.getOpcode(Opcodes.ILOAD), slot);
      slot += type.getSize();
    }
  }

  /** Returns the value on the stack, which a call of this descriptor left there. */
  static void returnResultOf(MethodNode method, String called) {
    Type wanted = Type.getReturnType(method.desc);
    if (wanted.getSort() >= Type.ARRAY && !wanted.equals(Type.getReturnType(called))) {
      method.visitTypeInsn(Opcodes.CHECKCAST, wanted.getInternalName());
    }
    method.visitInsn(wanted.getOpcode(Opcodes.IRETURN));
  }

  static InsnNode zero(Type type) {
    return new InsnNode(
        switch (type.getSort()) {
          case Type.VOID -> Opcodes.NOP;
          case Type.LONG -> Opcodes.LCONST_0;
          case Type.FLOAT -> Opcodes.FCONST_0;
          case Type.DOUBLE -> Opcodes.DCONST_0;
          case Type.ARRAY, Type.OBJECT -> Opcodes.ACONST_NULL;
          default -> Opcodes.ICONST_0;
        });
  }

  /** An element of an annotation, or null if either is absent. */
  static Object element(List<AnnotationNode> annotations, Class<?> type, String name) {
    for (AnnotationNode found : annotations == null ? List.<AnnotationNode>of() : annotations) {
      if (found.desc.equals(Type.getDescriptor(type))) {
        for (int i = 0; i < found.values.size(); i += 2) {
          if (found.values.get(i).equals(name)) {
            return found.values.get(i + 1);
          }
        }
      }
    }
    return null;
  }
}
