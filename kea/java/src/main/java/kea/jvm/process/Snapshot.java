package kea.jvm.process;

import android.os.Handler;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.regex.Pattern;

/** The static fields of a class, and the contents of the containers that they lead to. */
final class Snapshot {
  /** The framework's classes whose objects only hold other objects. */
  private static final Pattern HOLDERS =
      Pattern.compile(
          """
          android\\.util\\.(\\w*Sparse\\w*Array|Singleton|LruCache|Pools\\$SimplePool)
          | android\\.app\\.SystemServiceRegistry\\$Static\\w*Fetcher
          | android\\.provider\\.Settings\\$ContentProviderHolder
          """,
          Pattern.COMMENTS);

  private static final ClassValue<Boolean> IS_HOLDER =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return HOLDERS.matcher(type.getName()).matches()
              || type.getSuperclass() != null && get(type.getSuperclass());
        }
      };

  private final List<Runnable> steps = new ArrayList<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  private boolean holdsThreads;

  private Snapshot() {}

  static Snapshot ofStatics(Class<?> type) {
    Snapshot snapshot = new Snapshot();
    snapshot.keepFields(type, null);
    snapshot.seen.clear();
    return snapshot;
  }

  /** Whether a field was left out because what it holds dies with the process. */
  boolean holdsThreads() {
    return holdsThreads;
  }

  void restore() {
    steps.forEach(Runnable::run);
  }

  private void keepFields(Class<?> type, Object owner) {
    for (Field field : type.getDeclaredFields()) {
      int modifiers = field.getModifiers();
      boolean isConstant = owner == null && field.getName().matches("[A-Z0-9_]+");
      if (Modifier.isStatic(modifiers) != (owner == null)
          || field.isSynthetic()
          || isConstant && (field.getType().isPrimitive() || field.getType() == String.class)) {
        continue;
      }
      field.setAccessible(true);
      try {
        Object value = field.get(owner);
        if (value instanceof Thread
            || value instanceof ExecutorService
            || value instanceof Handler) {
          holdsThreads = true;
          continue;
        }
        if (!Modifier.isFinal(modifiers)) {
          steps.add(() -> set(field, owner, value));
        }
        keepContents(value);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private static void set(Field field, Object owner, Object value) {
    try {
      field.set(owner, value);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  @SuppressWarnings("unchecked")
  private void keepContents(Object value) {
    if (value == null || !seen.add(value)) {
      return;
    }
    if (value instanceof Map<?, ?> map) {
      keepMap((Map<Object, Object>) map);
    } else if (value instanceof Collection<?> items) {
      keepCollection((Collection<Object>) items);
    } else if (value.getClass().isArray()) {
      keepArray(value);
    } else if (IS_HOLDER.get(value.getClass())) {
      for (Class<?> type = value.getClass(); type != Object.class; type = type.getSuperclass()) {
        keepFields(type, value);
      }
    }
  }

  private void keepMap(Map<Object, Object> map) {
    Map<Object, Object> before = new LinkedHashMap<>(map);
    before.values().forEach(this::keepContents);
    steps.add(
        () -> {
          if (!before.equals(map)) {
            map.clear();
            map.putAll(before);
          }
        });
  }

  private void keepCollection(Collection<Object> items) {
    List<Object> before = new ArrayList<>(items);
    steps.add(
        () -> {
          if (!before.equals(new ArrayList<>(items))) {
            items.clear();
            items.addAll(before);
          }
        });
  }

  private void keepArray(Object array) {
    int length = Array.getLength(array);
    Object before = Array.newInstance(array.getClass().getComponentType(), length);
    System.arraycopy(array, 0, before, 0, length);
    steps.add(() -> System.arraycopy(before, 0, array, 0, length));
    if (array instanceof Object[] items) {
      for (Object item : items) {
        keepContents(item);
      }
    }
  }
}
