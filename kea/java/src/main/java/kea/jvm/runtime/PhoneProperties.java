package kea.jvm.runtime;

import java.util.Map;
import java.util.Properties;

/** The system properties by which libraries tell that they are on Android. */
final class PhoneProperties {
  private static final Map<String, String> VALUES =
      Map.ofEntries(
          Map.entry("http.agent", "Dalvik/2.1.0 (Linux; U; Android 14)"),
          Map.entry("java.class.path", "."),
          Map.entry("java.class.version", "50.0"),
          Map.entry("java.home", "/apex/com.android.art"),
          Map.entry("java.runtime.name", "Android Runtime"),
          Map.entry("java.runtime.version", "0.9"),
          Map.entry("java.specification.name", "Dalvik Core Library"),
          Map.entry("java.specification.vendor", "The Android Project"),
          Map.entry("java.specification.version", "0.9"),
          Map.entry("java.vendor", "The Android Project"),
          Map.entry("java.vendor.url", "http://www.android.com/"),
          Map.entry("java.version", "0"),
          Map.entry("java.vm.name", "Dalvik"),
          Map.entry("java.vm.specification.name", "Dalvik Virtual Machine Specification"),
          Map.entry("java.vm.specification.vendor", "The Android Project"),
          Map.entry("java.vm.specification.version", "0.9"),
          Map.entry("java.vm.vendor", "The Android Project"),
          Map.entry("java.vm.version", "2.1.0"),
          Map.entry("user.dir", "/"),
          Map.entry("user.home", ""),
          Map.entry("user.name", "root"));

  private PhoneProperties() {}

  /** The JVM's own show through, since the framework sets some, such as the temporary folder. */
  static Properties create() {
    Properties properties = new Properties(System.getProperties());
    properties.putAll(VALUES);
    return properties;
  }
}
