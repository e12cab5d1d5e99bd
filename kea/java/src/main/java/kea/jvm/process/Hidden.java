package kea.jvm.process;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reaches the framework's private members. Static ones are reached with a null object. */
public final class Hidden {
  private static final Map<String, Field> FIELDS = new ConcurrentHashMap<>();

  private Hidden() {}

  @SuppressWarnings("unchecked")
  public static <T> T get(Class<?> owner, Object object, String field) {
    try {
      return (T) field(owner, field).get(object);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  public static void set(Class<?> owner, Object object, String field, Object value) {
    try {
      field(owner, field).set(object, value);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Calls the method of this name that takes so many arguments. */
  public static Object call(Class<?> owner, Object object, String name, Object... arguments) {
    for (Method method : owner.getDeclaredMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
        try {
          method.setAccessible(true);
          return method.invoke(object, arguments);
        } catch (IllegalAccessException | InvocationTargetException e) {
          throw new IllegalStateException(e);
        }
      }
    }
    throw new NoSuchMethodError(owner.getName() + "." + name);
  }

  private static Field field(Class<?> owner, String name) {
    return FIELDS.computeIfAbsent(
        owner.getName() + "." + name,
        key -> {
          try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field;
          } catch (NoSuchFieldException e) {
            throw new NoSuchFieldError(key);
          }
        });
  }
}
