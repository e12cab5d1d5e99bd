package kea.convert;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kea.jvm.runtime.Replaces;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** What some classes say, by {@link Replaces}, that they stand in for. */
final class StandIns {
  /** A static method to call in place of {@code original}, as a member of {@code owner}. */
  record StandIn(String owner, Method original, Method replacement) {}

  private final Map<String, List<StandIn>> methods = new HashMap<>();
  private final Map<String, String> subclasses = new HashMap<>();

  StandIns(Class<?>... sources) {
    for (Class<?> source : sources) {
      Replaces whole = source.getAnnotation(Replaces.class);
      if (whole != null) {
        subclasses.put(Type.getInternalName(whole.value()), Type.getInternalName(source));
      }
      for (Method method : source.getDeclaredMethods()) {
        if (method.isAnnotationPresent(Replaces.class)) {
          add(method.getAnnotation(Replaces.class), method);
        }
      }
    }
  }

  /** The class to make or extend in place of this one, which may be itself. */
  String subclass(String name) {
    return name == null ? null : subclasses.getOrDefault(name, name);
  }

  /** What to call instead, or null. */
  Method find(int opcode, String owner, String name, String descriptor, Hierarchy hierarchy) {
    for (StandIn standIn : methods.getOrDefault(name, List.of())) {
      int modifiers = standIn.original.getModifiers();
      // A stand-in calls virtually, so for super.method() it would call the override again.
      boolean reachable = opcode != Opcodes.INVOKESPECIAL || Modifier.isFinal(modifiers);
      if (reachable
          && Modifier.isStatic(modifiers) == (opcode == Opcodes.INVOKESTATIC)
          && Type.getMethodDescriptor(standIn.original).equals(descriptor)
          && hierarchy.inherits(owner, standIn.owner, name, descriptor)) {
        return standIn.replacement;
      }
    }
    return null;
  }

  private void add(Replaces replaced, Method replacement) {
    Class<?> owner = replaced.value();
    String name = replaced.method().isEmpty() ? replacement.getName() : replaced.method();
    Method original = original(owner, name, replacement);
    methods
        .computeIfAbsent(name, unused -> new ArrayList<>())
        .add(new StandIn(Type.getInternalName(owner), original, replacement));
  }

  private static Method original(Class<?> owner, String name, Method replacement) {
    Class<?>[] parameters = replacement.getParameterTypes();
    if (parameters.length > 0 && parameters[0] == owner) {
      parameters = Arrays.copyOfRange(parameters, 1, parameters.length);
    }
    try {
      return owner.getMethod(name, parameters);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(replacement + " replaces nothing", e);
    }
  }
}
