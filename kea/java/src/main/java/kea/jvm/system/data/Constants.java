package kea.jvm.system.data;

import java.util.List;
import java.util.stream.Stream;
import kea.jvm.process.Hidden;

/** Reads names out of the framework's contract classes. */
public final class Constants {
  private Constants() {}

  /** The values of the public text constants whose names match, sorted. */
  public static List<String> of(Class<?> contract, String namePattern) {
    return Stream.of(contract.getFields())
        .filter(field -> field.getType() == String.class && field.getName().matches(namePattern))
        .map(field -> Hidden.<String>get(field.getDeclaringClass(), null, field.getName()))
        .sorted()
        .toList();
  }
}
