package kea.jvm.binder;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method that answers the call of the same name in a system service's interface. It may
 * leave out the call's last parameters. It runs on the caller's thread, under {@link Binders#LOCK}.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Call {}
