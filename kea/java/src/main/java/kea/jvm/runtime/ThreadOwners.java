package kea.jvm.runtime;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadPoolExecutor;

/** Finds what keeps a thread in a loop of the JDK's. */
final class ThreadOwners {
  /** From a thread to its holder, to two wrappers by thread factories, to a worker, to its pool. */
  private static final int DEPTH = 5;

  private ThreadOwners() {}

  /** The pools that the thread may work for, and for a timer's thread, what cancels the timer. */
  static List<Object> of(Thread thread) {
    List<Object> owners = new ArrayList<>();
    if (thread.getClass().getName().equals("java.util.TimerThread")) {
      owners.add((Runnable) () -> cancelTimer(thread));
    } else {
      findPools(thread, DEPTH, owners);
    }
    return owners;
  }

  private static void findPools(Object from, int depth, List<Object> pools) {
    for (Class<?> type = from.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : fieldsOf(type)) {
        if (field.getType().isPrimitive()
            || Modifier.isStatic(field.getModifiers())
            || !field.trySetAccessible()) {
          continue;
        }
        Object value = Internals.get(field, from);
        if (value instanceof ThreadPoolExecutor) {
          pools.add(value);
        } else if (depth > 1 && mayLeadToPool(value)) {
          findPools(value, depth - 1, pools);
        }
      }
    }
  }

  private static Field[] fieldsOf(Class<?> type) {
    try {
      return type.getDeclaredFields();
    } catch (LinkageError fieldOfMissingType) {
      return new Field[0];
    }
  }

  private static boolean mayLeadToPool(Object value) {
    return value instanceof Runnable
        ? !(value instanceof Thread)
        : value != null && value.getClass().getName().equals("java.lang.Thread$FieldHolder");
  }

  private static void cancelTimer(Thread thread) {
    Object queue = Internals.get(Internals.field(thread.getClass(), "queue"), thread);
    synchronized (queue) {
      Internals.set(Internals.field(thread.getClass(), "newTasksMayBeScheduled"), thread, false);
      Internals.set(Internals.field(queue.getClass(), "size"), queue, 0);
      queue.notifyAll();
    }
  }
}
