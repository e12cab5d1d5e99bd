package kea.jvm.runtime;

import java.lang.reflect.Field;

/** Reaches the private fields of the JDK's packages that {@code app.args} opens. */
public final class Internals {
  private Internals() {}

  public static Field field(Class<?> owner, String name) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw new LinkageError("this JDK has no " + owner.getName() + "." + name, e);
    }
  }

  public static Object get(Field field, Object target) {
    try {
      return field.get(target);
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot read " + field, e);
    }
  }

  public static void set(Field field, Object target, Object value) {
    try {
      field.set(target, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot write " + field, e);
    }
  }
}
