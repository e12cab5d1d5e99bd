package kea.jvm.link;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Binds the framework's frequent calls into libcore. Robolectric binds the rest at run time. */
final class Intrinsics {
  private Intrinsics() {}

  static void link(InsnList code, InvokeDynamicInsnNode site) {
    switch (site.bsmArgs[0] + "." + site.name) {
      case "java.lang.System.nanoTime", "java.lang.System.currentTimeMillis" ->
          code.set(site, call("kea/jvm/runtime/Clock", site.name, site.desc));
      case "java.lang.System.arraycopy" ->
          code.set(
              site,
              call("java/lang/System", site.name, "(Ljava/lang/Object;ILjava/lang/Object;II)V"));
      default -> {}
    }
  }

  /** Takes out calls of what only libcore has, where the JDK needs no such call. */
  static void link(InsnList code, MethodInsnNode call) {
    if (call.name.equals("set24HourTimePref") && call.owner.equals("java/text/DateFormat")) {
      code.set(call, new InsnNode(Opcodes.POP));
    } else if (call.name.equals("retrieveFirstDayOfWeek") && call.owner.startsWith("sun/")) {
      // The second argument is the answer for a locale that names no day of its own.
      code.insertBefore(call, new InsnNode(Opcodes.SWAP));
      code.set(call, new InsnNode(Opcodes.POP));
    }
  }

  private static MethodInsnNode call(String owner, String name, String descriptor) {
    return new MethodInsnNode(Opcodes.INVOKESTATIC, owner, name, descriptor);
  }
}
