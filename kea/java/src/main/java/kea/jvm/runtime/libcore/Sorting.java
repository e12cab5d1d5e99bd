package kea.jvm.runtime.libcore;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.ListIterator;
import kea.jvm.runtime.Replaces;

/**
 * Sorts by setting each element, as Android does for apps that target level 25 or lower. The JDK's
 * sort would make an iterator over the list throw.
 */
public final class Sorting {
  private static final int LAST_TARGET_THAT_SETS = 25;

  private static volatile int targetSdk = Integer.MAX_VALUE;

  private Sorting() {}

  public static void setTargetSdk(int level) {
    targetSdk = level;
  }

  @Replaces(Collections.class)
  public static <T> void sort(List<T> list) {
    sort(list, null);
  }

  @Replaces(Collections.class)
  public static <T> void sort(List<T> list, Comparator<? super T> order) {
    if (targetSdk > LAST_TARGET_THAT_SETS) {
      list.sort(order);
      return;
    }
    List<T> sorted = new ArrayList<>(list);
    sorted.sort(order);
    ListIterator<T> places = list.listIterator();
    for (T element : sorted) {
      places.next();
      places.set(element);
    }
  }
}
