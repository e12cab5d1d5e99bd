package com.android.internal.util;

/** Once in the public SDK, and implemented by apps of that time. The framework's jar lacks it. */
public interface Predicate<T> {
  boolean apply(T value);
}
