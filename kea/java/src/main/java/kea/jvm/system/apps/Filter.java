package kea.jvm.system.apps;

import android.content.ContentResolver;
import android.content.Intent;
import android.content.IntentFilter;
import java.util.stream.Stream;

/** Writes the intent filters of stand-ins briefly. */
final class Filter extends IntentFilter {
  Filter(String... actions) {
    Stream.of(actions).forEach(this::addAction);
    addCategory(Intent.CATEGORY_DEFAULT);
  }

  /** The filter of an app's icon. */
  static Filter icon(String... categories) {
    return new Filter(Intent.ACTION_MAIN)
        .categories(Intent.CATEGORY_LAUNCHER)
        .categories(categories);
  }

  Filter categories(String... categories) {
    Stream.of(categories).forEach(this::addCategory);
    return this;
  }

  Filter schemes(String... schemes) {
    Stream.of(schemes).forEach(this::addDataScheme);
    return categories(Intent.CATEGORY_BROWSABLE);
  }

  Filter types(String... types) {
    for (String type : types) {
      try {
        addDataType(type);
      } catch (MalformedMimeTypeException e) {
        throw new IllegalArgumentException(type, e);
      }
    }
    return this;
  }

  /** Adds the types of a provider's tables and of their rows. */
  Filter tables(String... names) {
    for (String name : names) {
      types(
          ContentResolver.CURSOR_DIR_BASE_TYPE + "/" + name,
          ContentResolver.CURSOR_ITEM_BASE_TYPE + "/" + name);
    }
    return this;
  }
}
