package kea.convert;

import java.lang.reflect.Method;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Sends a class's calls to their stand-ins. Stack maps that were valid stay so. */
abstract class Redirection extends ClassVisitor {
  /** The most that {@link #rewrite} may push above what the call had. */
  private static final int SPARE_STACK = 2;

  /** One call instruction. */
  record Call(int opcode, String owner, String name, String descriptor, boolean onInterface) {
    boolean constructs(String type) {
      return name.equals("<init>") && owner.equals(type);
    }

    Call withDescriptor(String other) {
      return new Call(opcode, owner, name, other, onInterface);
    }

    void emit(MethodVisitor out) {
      out.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
    }
  }

  private final StandIns standIns;
  final Hierarchy hierarchy;

  Redirection(ClassVisitor next, StandIns standIns, Hierarchy hierarchy) {
    super(Opcodes.ASM9, next);
    this.standIns = standIns;
    this.hierarchy = hierarchy;
  }

  /** Emits a call that has no stand-in, with whatever it needs around it. */
  abstract void rewrite(Call call, MethodVisitor out);

  /** Emits what must come before an object of this class is made, which initializes the class. */
  void beforeNew(String type, MethodVisitor out) {}

  static void callStatic(MethodVisitor out, Class<?> owner, String name, String descriptor) {
    out.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(owner), name, descriptor, false);
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    super.visit(version, access, name, signature, standIns.subclass(parent), interfaces);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
    return next == null ? null : new Calls(next);
  }

  private final class Calls extends MethodVisitor {
    Calls(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
      if (opcode == Opcodes.NEW) {
        beforeNew(type, mv);
      }
      super.visitTypeInsn(opcode, opcode == Opcodes.NEW ? standIns.subclass(type) : type);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean onInterface) {
      Method standIn = standIns.find(opcode, owner, name, descriptor, hierarchy);
      if (standIn != null) {
        callStatic(
            mv, standIn.getDeclaringClass(), standIn.getName(), Type.getMethodDescriptor(standIn));
      } else {
        String target = opcode == Opcodes.INVOKESPECIAL ? standIns.subclass(owner) : owner;
        rewrite(new Call(opcode, target, name, descriptor, onInterface), mv);
      }
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      super.visitMaxs(maxStack + SPARE_STACK, maxLocals);
    }
  }
}
