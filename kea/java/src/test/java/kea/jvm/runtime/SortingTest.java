package kea.jvm.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import kea.jvm.runtime.libcore.Sorting;
import org.junit.jupiter.api.Test;

class SortingTest {
  private static Iterator<Integer> sortedUnderAnIterator(int targetSdk) {
    List<Integer> list = new ArrayList<>(List.of(2, 1));
    Iterator<Integer> iterator = list.iterator();
    Sorting.setTargetSdk(targetSdk);
    Sorting.sort(list);
    return iterator;
  }

  @Test
  void onlyAnOldAppMaySortAListThatItIsWalking() {
    assertEquals(1, sortedUnderAnIterator(25).next());
    assertThrows(ConcurrentModificationException.class, sortedUnderAnIterator(26)::next);
  }
}
