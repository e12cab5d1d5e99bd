package kea.convert;

import com.googlecode.d2j.DexConstants;
import com.googlecode.d2j.dex.Dex2Asm;
import com.googlecode.d2j.node.DexClassNode;
import com.googlecode.d2j.node.DexMethodNode;
import java.util.Map;
import java.util.function.BiConsumer;
import kea.convert.code.CodeTranslator;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Translates a class: its members, signatures and annotations by dex2jar, and its code by kea. */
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
      node.methods.get(i).access |= dex.methods.get(i).access & Opcodes.ACC_SYNTHETIC;
    }
    return node;
  }

  @Override
  public void convertCode(DexMethodNode dex, MethodVisitor visitor, ClzCtx context) {
    MethodNode method = (MethodNode) visitor;
    try {
      CodeTranslator.translate(dex, method);
    } catch (RuntimeException e) {
      onFailure.accept(method, e);
    }
  }
}
