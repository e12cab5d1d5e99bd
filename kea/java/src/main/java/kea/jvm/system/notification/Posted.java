package kea.jvm.system.notification;

import android.app.Notification;
import android.graphics.drawable.Icon;
import java.util.Objects;
import kea.jvm.binder.Parcels;
import kea.jvm.runtime.Clock;

/** A notification that the system holds. */
final class Posted {
  final String tag;
  final int id;
  final long postedAt = Clock.currentTimeMillis();

  /** Without pictures, views and objects of the app's, so that it can outlive the process. */
  final Notification light;

  Notification full;
  boolean isOfService;

  Posted(String tag, int id, Notification given) {
    this.tag = tag;
    this.id = id;
    full = given.clone();
    Notification stripped = given.clone();
    stripped.lightenPayload();
    stripped.setSmallIcon(Icon.createWithResource("android", android.R.drawable.sym_def_app_icon));
    stripped.publicVersion = null;
    light = Parcels.copy(stripped, Notification.CREATOR);
  }

  boolean is(String otherTag, int otherId) {
    return id == otherId && Objects.equals(tag, otherTag);
  }

  boolean has(int flag) {
    return (light.flags & flag) != 0;
  }

  /** One of the texts in its extras, or the empty string. */
  String text(String extra) {
    return Objects.toString(light.extras.getCharSequence(extra), "");
  }
}
