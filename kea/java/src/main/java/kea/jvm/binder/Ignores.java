package kea.jvm.binder;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names the calls to which a phone like ours does nothing that an app could see, and answers false,
 * zero, null or an empty list. Unlike calls that are left out, these are not made up.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface Ignores {
  String[] value();
}
