package kea.convert;

import java.lang.reflect.Method;
import kea.jvm.runtime.Unsupported;
import kea.jvm.runtime.libcore.JniStandIns;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/** Bodies for methods that have none that can run here. */
final class Bodies {
  private Bodies() {}

  /** Gives a native method its stand-in, or else makes a call of it unsupported. */
  static void bindNative(String owner, MethodNode method) {
    method.access &= ~Opcodes.ACC_NATIVE;
    for (Method standIn : JniStandIns.class.getDeclaredMethods()) {
      JniStandIns.NativeOf served = standIn.getAnnotation(JniStandIns.NativeOf.class);
      if (served != null
          && served.value().equals(owner)
          && standIn.getName().equals(method.name)
          && Type.getMethodDescriptor(standIn).equals(method.desc)) {
        delegate(method);
        return;
      }
    }
    unsupported(method, "the native method " + describe(owner, method));
  }

  static void unsupported(MethodNode method, String need) {
    method.instructions.clear();
    method.tryCatchBlocks.clear();
    method.visitLdcInsn(need);
    String descriptor = "(Ljava/lang/String;)" + Type.getDescriptor(Unsupported.class);
    Redirection.callStatic(method, Unsupported.class, "report", descriptor);
    method.visitInsn(Opcodes.ATHROW);
    method.visitMaxs(1, Type.getArgumentsAndReturnSizes(method.desc) >> 2);
  }

  static String describe(String owner, MethodNode method) {
    return owner.replace('/', '.') + "." + method.name;
  }

  private static void delegate(MethodNode method) {
    int slot = (method.access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
    for (Type argument : Type.getArgumentTypes(method.desc)) {
      method.visitVarInsn(argument.getOpcode(Opcodes.ILOAD), slot);
      slot += argument.getSize();
    }
    Redirection.callStatic(method, JniStandIns.class, method.name, method.desc);
    method.visitInsn(Type.getReturnType(method.desc).getOpcode(Opcodes.IRETURN));
  }
}
