package kea.jvm.system.content;

import android.app.ContentProviderHolder;
import android.app.IApplicationThread;
import android.content.ContentProvider;
import android.content.pm.PackageManager;
import android.database.Cursor;
import android.net.Uri;
import android.os.Bundle;
import android.os.RemoteCallback;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.record.MadeUp;
import kea.jvm.system.packages.Components;

/** The calls of {@code IActivityManager} that find content providers. */
@Ignores({
  "publishContentProviders",
  "refContentProvider",
  "removeContentProvider",
  "unstableProviderDied"
})
public final class Providers {
  /** What every phone has. To lack one of these is our fault, and not a case for the app. */
  private static final Set<String> ON_A_PHONE =
      Set.of(
          "settings",
          "media",
          "contacts",
          "com.android.contacts",
          "call_log",
          "com.android.calendar",
          "sms",
          "mms",
          "mms-sms",
          "telephony",
          "downloads",
          "user_dictionary",
          "com.android.blockednumber",
          "com.android.voicemail",
          "icc",
          "com.android.externalstorage.documents",
          "com.android.providers.downloads.documents",
          "com.android.providers.media.documents");

  private final Components components;
  private final Map<String, Supplier<ContentProvider>> ofSystem = new HashMap<>();

  public Providers(Components components) {
    this.components = components;
  }

  /** Adds a provider of the system. Each process makes its own, and calls it outside the lock. */
  public void add(String authority, Supplier<ContentProvider> maker) {
    ofSystem.put(authority, maker);
  }

  boolean isOfApp(String authority) {
    return authority != null && components.provider(authority, 0) != null;
  }

  boolean exists(String authority) {
    return authority != null
        && (isOfApp(authority)
            || ofSystem.containsKey(authority)
            || ON_A_PHONE.contains(authority));
  }

  @Call
  ContentProviderHolder getContentProvider(
      IApplicationThread app, String callingPackage, String authority) {
    if (!exists(authority)) {
      return null;
    }
    if (isOfApp(authority)) {
      long flags = PackageManager.GET_META_DATA | PackageManager.GET_URI_PERMISSION_PATTERNS;
      ContentProviderHolder holder =
          new ContentProviderHolder(components.provider(authority, flags));
      holder.mLocal = true;
      return holder;
    }
    if (!ofSystem.containsKey(authority)) {
      MadeUp.nullAnswer("the content provider " + authority, Cursor.class);
      return null;
    }
    return SystemProvider.holder(authority, ofSystem.get(authority));
  }

  /** The app asks this only when it found no provider. */
  @Call
  void getMimeTypeFilterAsync(Uri uri, int user, RemoteCallback callback) {
    callback.sendResult(Bundle.EMPTY);
  }
}
