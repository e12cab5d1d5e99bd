package kea.jvm.link;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Replaces methods of a framework class by the public static methods of this one.
 *
 * <p>A patch replaces every method of its name whose parameters begin with its own, counting the
 * receiver as the first. {@code Object} stands for any class, and {@code construct} for the body of
 * a constructor. A patch that matches nothing fails the build.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.CLASS)
public @interface Patch {
  /** The binary name of the framework's class. */
  String value();

  /** Methods that are to do nothing, and return null, zero or false. */
  String[] skips() default {};
}
