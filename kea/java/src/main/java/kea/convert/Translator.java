package kea.convert;

import com.googlecode.d2j.DexConstants;
import com.googlecode.d2j.dex.Dex2Asm;
import com.googlecode.d2j.node.DexClassNode;
import com.googlecode.d2j.node.DexMethodNode;
import com.googlecode.dex2jar.ir.IrMethod;
import java.util.Map;
import java.util.function.BiConsumer;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** dex2jar, less the parts that suit a decompiler and not a JVM that will run the code. */
final class Translator extends Dex2Asm {
  private final BiConsumer<MethodNode, Throwable> onFailure;

  Translator(BiConsumer<MethodNode, Throwable> onFailure) {
    this.onFailure = onFailure;
  }

  /** The class, with no word of what it is nested in, and its methods' maximums unset. */
  ClassNode translate(DexClassNode dex) {
    ClassNode node = new ClassNode();
    convertClass(DexConstants.DEX_037, dex, name -> node, Map.of());
    node.sourceFile = dex.source;
    // dex2jar drops this flag, by which Gson and others skip what a compiler added.
    node.access |= dex.access & Opcodes.ACC_SYNTHETIC;
    for (int i = 0; dex.fields != null && i < dex.fields.size(); i++) {
      node.fields.get(i).access |= dex.fields.get(i).access & Opcodes.ACC_SYNTHETIC;
    }
    for (int i = 0; dex.methods != null && i < dex.methods.size(); i++) {
      MethodNode method = node.methods.get(i);
      method.access |= dex.methods.get(i).access & Opcodes.ACC_SYNTHETIC;
      method.localVariables = null;
      method.instructions.forEach(Translator::widenConstant);
    }
    return node;
  }

  @Override
  public void convertCode(DexMethodNode dex, MethodVisitor method, ClzCtx context) {
    try {
      super.convertCode(dex, method, context);
    } catch (RuntimeException | StackOverflowError e) {
      onFailure.accept((MethodNode) method, e);
    }
  }

  /**
   * dex2jar's passes without the one that joins {@code new} to its constructor. R8 inlines
   * constructors, leaving {@code new Sub} and then {@code Super.<init>}, and that pass would make a
   * {@code Super}.
   */
  @Override
  public void optimize(IrMethod method) {
    T_CLEAN_LABEL.transform(method);
    prune(method);
    T_ZERO.transform(method);
    if (T_NPE.transformReportChanged(method)) {
      prune(method);
    }
    T_FILL_ARRAY.transform(method);
    T_AGG.transform(method);
    T_MULTI_ARRAY.transform(method);
    T_VOID_INVOKE.transform(method);
    prune(method);
    T_TYPE.transform(method);
    T_UNSSA.transform(method);
    T_TRIM_EX.transform(method);
    T_IR_2_J_REG_ASSIGN.transform(method);
  }

  /** dex2jar loads array elements as bytes, shorts and such, which a class file does not have. */
  private static void widenConstant(AbstractInsnNode instruction) {
    if (instruction instanceof LdcInsnNode load) {
      if (load.cst instanceof Byte || load.cst instanceof Short) {
        load.cst = ((Number) load.cst).intValue();
      } else if (load.cst instanceof Character character) {
        load.cst = (int) character;
      } else if (load.cst instanceof Boolean truth) {
        load.cst = truth ? 1 : 0;
      }
    }
  }

  private static void prune(IrMethod method) {
    T_DEAD_CODE.transform(method);
    T_REMOVE_LOCAL.transform(method);
    T_REMOVE_CONST.transform(method);
  }
}
