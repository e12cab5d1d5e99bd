package kea.jvm.runtime;

import java.util.List;

/** Which of the JDK's and the class path's classes a phone has too, by their binary names. */
public final class PhoneClasses {
  private static final List<String> BOOT =
      List.of(
          "java.",
          "android.",
          "com.android.i18n.",
          "com.android.internal.",
          "com.android.okhttp.",
          "com.android.org.",
          "dalvik.",
          "javax.crypto.",
          "javax.microedition.khronos.",
          "javax.net.",
          "javax.security.auth.",
          "javax.security.cert.",
          "javax.sql.",
          "javax.xml.XMLConstants",
          "javax.xml.datatype.",
          "javax.xml.namespace.",
          "javax.xml.parsers.",
          "javax.xml.transform.",
          "javax.xml.validation.",
          "javax.xml.xpath.",
          "libcore.",
          "org.apache.harmony.",
          "org.json.",
          "org.w3c.dom.",
          "org.xml.sax.",
          "org.xmlpull.",
          "sun.misc.Unsafe",
          // Converted code calls the first, and the JDK's generated accessors extend the second.
          "kea.jvm.runtime.",
          "jdk.internal.reflect.");

  /** Libraries that an app ships, and what libraries look for to tell a JDK from Android. */
  private static final List<String> NOT_BOOT =
      List.of(
          "android.arch.",
          "android.databinding.",
          "android.support.",
          "java.applet.",
          "java.awt.",
          "java.beans.Bean",
          "java.beans.ConstructorProperties",
          "java.beans.Introspector",
          "java.beans.Transient",
          "java.lang.instrument.",
          "java.lang.management.",
          "java.net.http.",
          "java.rmi.");

  private static final List<String> OPTIONAL =
      List.of(
          "java.awt.font.",
          "org.apache.commons.codec.",
          "org.apache.commons.logging.",
          "org.apache.http.");

  private PhoneClasses() {}

  /** Whether the class path's class of this name, if there is one, comes before the app's. */
  public static boolean isBoot(String name) {
    return startsWithAny(name, BOOT) && !startsWithAny(name, NOT_BOOT);
  }

  /** Whether the class path's class of this name serves an app that has none. */
  public static boolean isOptionalLibrary(String name) {
    return startsWithAny(name, OPTIONAL);
  }

  private static boolean startsWithAny(String name, List<String> prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
