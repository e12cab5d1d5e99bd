package kea.jvm.link;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a native method of a {@link Patch} that calls the code which the patch replaced. It takes
 * the receiver and every parameter, by their exact types.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.CLASS)
public @interface Original {
  /** The name of the replaced method. */
  String value();

  /** Whether that method is static. */
  boolean isStatic() default false;
}
