package kea.convert;

import com.googlecode.d2j.DexConstants;
import com.googlecode.d2j.DexType;
import com.googlecode.d2j.Method;
import com.googlecode.d2j.node.DexAnnotationNode;
import com.googlecode.d2j.node.DexClassNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.tree.ClassNode;

/**
 * Which class is declared in which. ART believes the inner class alone, and shrinkers leave the
 * outer one silent or gone. HotSpot throws from {@code getSimpleName} unless both agree.
 */
final class Nesting {
  private record Inner(String name, String simpleName, int access, String outer, Method method) {
    boolean isMember() {
      return simpleName != null && method == null;
    }
  }

  private final Map<String, Inner> inners = new HashMap<>();
  private final Map<String, List<Inner>> members = new HashMap<>();
  private final Hierarchy hierarchy;

  Nesting(Map<String, DexClassNode> classes, Hierarchy hierarchy) {
    this.hierarchy = hierarchy;
    classes.forEach(
        (name, dex) -> {
          Inner inner = read(name, dex);
          if (inner != null
              && classes.containsKey(inner.outer)
              && hierarchy.isLoadable(inner.outer)) {
            inners.put(name, inner);
            if (inner.isMember() && hierarchy.isLoadable(name)) {
              members.computeIfAbsent(inner.outer, unused -> new ArrayList<>()).add(inner);
            }
          }
        });
  }

  void describe(ClassNode node) {
    for (Inner member : members.getOrDefault(node.name, List.of())) {
      node.visitInnerClass(member.name, member.outer, member.simpleName, member.access);
    }
    Inner self = inners.get(node.name);
    if (self == null) {
      return;
    }
    node.visitInnerClass(
        self.name, self.isMember() ? self.outer : null, self.simpleName, self.access);
    if (!self.isMember()) {
      Method in = self.method;
      boolean kept = in != null && hierarchy.appDeclares(self.outer, in.getName(), in.getDesc());
      node.visitOuterClass(self.outer, kept ? in.getName() : null, kept ? in.getDesc() : null);
    }
  }

  private static Inner read(String name, DexClassNode dex) {
    Object access = value(dex, DexConstants.ANNOTATION_INNER_CLASS_TYPE, "accessFlags");
    if (!(access instanceof Integer flags)) {
      return null;
    }
    String simpleName = (String) value(dex, DexConstants.ANNOTATION_INNER_CLASS_TYPE, "name");
    if (value(dex, DexConstants.ANNOTATION_ENCLOSING_METHOD_TYPE, "value") instanceof Method in) {
      return new Inner(name, simpleName, flags, ApkCode.internalName(in.getOwner()), in);
    }
    if (value(dex, DexConstants.ANNOTATION_ENCLOSING_CLASS_TYPE, "value") instanceof DexType in) {
      return new Inner(name, simpleName, flags, ApkCode.internalName(in.desc), null);
    }
    return null;
  }

  private static Object value(DexClassNode dex, String annotation, String key) {
    for (DexAnnotationNode found : dex.anns == null ? List.<DexAnnotationNode>of() : dex.anns) {
      for (DexAnnotationNode.Item item : found.items) {
        if (found.type.equals(annotation) && item.name.equals(key)) {
          return item.value;
        }
      }
    }
    return null;
  }
}
