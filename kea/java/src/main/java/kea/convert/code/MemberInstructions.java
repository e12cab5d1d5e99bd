package kea.convert.code;

import com.googlecode.d2j.CallSite;
import com.googlecode.d2j.Field;
import com.googlecode.d2j.Method;
import com.googlecode.d2j.Proto;
import com.googlecode.d2j.dex.Dex2Asm;
import com.googlecode.d2j.node.insn.AbstractMethodStmtNode;
import com.googlecode.d2j.node.insn.FieldStmtNode;
import com.googlecode.d2j.node.insn.MethodCustomStmtNode;
import com.googlecode.d2j.node.insn.MethodPolymorphicStmtNode;
import com.googlecode.d2j.node.insn.MethodStmtNode;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Translates the instructions that use fields and call methods. */
final class MemberInstructions {
  private MemberInstructions() {}

  static void access(Step step, FieldStmtNode instruction) {
    Field field = instruction.field;
    boolean isStatic = instruction.op.name().charAt(0) == 'S';
    boolean reads = instruction.op.name().charAt(1) == 'G';
    if (!isStatic) {
      step.loadReference(instruction.b);
    }
    if (!reads) {
      step.load(instruction.a, Kind.of(field.getType()));
    }
    int opcode = (isStatic ? Opcodes.GETSTATIC : Opcodes.GETFIELD) + (reads ? 0 : 1);
    step.add(
        new FieldInsnNode(
            opcode, internalName(field.getOwner()), field.getName(), field.getType()));
    if (reads) {
      step.store(instruction.a, Value.of(field.getType()));
    }
  }

  static void call(Step step, AbstractMethodStmtNode instruction, int resultRegister) {
    Proto proto = instruction.getProto();
    AbstractInsnNode call = callOf(instruction);
    int next = 0;
    if (call.getOpcode() != Opcodes.INVOKESTATIC && call.getOpcode() != Opcodes.INVOKEDYNAMIC) {
      step.loadReference(instruction.args[next++]);
    }
    for (String parameter : proto.getParameterTypes()) {
      step.load(instruction.args[next], Kind.of(parameter));
      next += Kind.of(parameter).size();
    }
    step.add(call);
    if (!proto.getReturnType().equals("V")) {
      step.store(resultRegister, Value.of(proto.getReturnType()));
    }
  }

  static String internalName(String descriptor) {
    return Type.getType(descriptor).getInternalName();
  }

  private static AbstractInsnNode callOf(AbstractMethodStmtNode instruction) {
    String descriptor = instruction.getProto().getDesc();
    if (instruction instanceof MethodCustomStmtNode custom) {
      CallSite site = custom.callSite;
      return new InvokeDynamicInsnNode(
          site.getMethodName(),
          descriptor,
          Dex2Asm.convertHandler(site.getBootstrapMethodHandler()),
          Dex2Asm.convertConstantValues(site.getExtraArguments()));
    }
    Method method =
        instruction instanceof MethodPolymorphicStmtNode polymorphic
            ? polymorphic.method
            : ((MethodStmtNode) instruction).method;
    int opcode =
        switch (instruction.op) {
          case INVOKE_STATIC, INVOKE_STATIC_RANGE -> Opcodes.INVOKESTATIC;
          case INVOKE_INTERFACE, INVOKE_INTERFACE_RANGE -> Opcodes.INVOKEINTERFACE;
          case INVOKE_DIRECT, INVOKE_DIRECT_RANGE, INVOKE_SUPER, INVOKE_SUPER_RANGE ->
              Opcodes.INVOKESPECIAL;
          default -> Opcodes.INVOKEVIRTUAL;
        };
    return new MethodInsnNode(
        opcode, internalName(method.getOwner()), method.getName(), descriptor);
  }
}
