package kea.jvm.binder;

import android.content.pm.ParceledListSlice;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The answers of something that has nothing to say. */
public final class Empty {
  private Empty() {}

  public static Object valueOf(Class<?> type) {
    if (type == List.class) {
      return new ArrayList<>();
    }
    if (type == Map.class) {
      return new HashMap<>();
    }
    if (type == ParceledListSlice.class) {
      return new ParceledListSlice<>(new ArrayList<>());
    }
    if (type.isArray()) {
      return Array.newInstance(type.getComponentType(), 0);
    }
    return type.isPrimitive() && type != void.class
        ? Array.get(Array.newInstance(type, 1), 0)
        : null;
  }
}
