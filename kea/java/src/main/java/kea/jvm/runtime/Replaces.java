package kea.jvm.runtime;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a stand-in, which converted code uses in place of something of the JDK's.
 *
 * <p>A static method replaces calls of the method of the same name and parameters; for an instance
 * method, it takes the receiver first. A class replaces its superclass wherever one is made or
 * extended.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Replaces {
  Class<?> value();

  /** The name of the method that is replaced, where the stand-in cannot have the same. */
  String method() default "";
}
