package kea.convert;

import kea.jvm.runtime.Unsupported;
import kea.jvm.runtime.libcore.NativeCode;
import kea.jvm.runtime.libcore.ProcessCalls;
import kea.jvm.runtime.libcore.Randomness;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;

/** Makes an app's calls of the JDK act as a phone's would, within one process and by one seed. */
final class PhoneCalls extends Redirection {
  private static final StandIns STAND_INS =
      new StandIns(
          NativeCode.class,
          ProcessCalls.class,
          Randomness.class,
          Randomness.SeededSecureRandom.class);

  PhoneCalls(ClassVisitor next, Hierarchy hierarchy) {
    super(next, STAND_INS, hierarchy);
  }

  @Override
  void rewrite(Call call, MethodVisitor out) {
    if (call.constructs("java/util/Random") && call.descriptor().equals("()V")) {
      callStatic(out, Randomness.class, "seed", "()J");
      call.withDescriptor("(J)V").emit(out);
      return;
    }
    if (call.name().equals("<init>") && call.owner().matches("dalvik/system/\\w+ClassLoader")) {
      out.visitLdcInsn("dex code loaded at run time");
      callStatic(out, Unsupported.class, "need", "(Ljava/lang/String;)V");
    }
    call.emit(out);
  }
}
