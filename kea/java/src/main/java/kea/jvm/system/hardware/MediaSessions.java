package kea.jvm.system.hardware;

import android.media.session.ISession;
import android.media.session.ISessionCallback;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;

/** {@code ISessionManager}. The only controller of the app's sessions is the app itself. */
@Ignores({"dispatchVolumeKeyEvent", "dispatchAdjustVolume", "dispatchMediaKeyEvent"})
final class MediaSessions {
  @Call
  ISession createSession(String packageName, ISessionCallback callback, String tag) {
    return Binders.objectOf(ISession.class, new MediaSessionRecord(packageName, callback, tag));
  }

  @Call
  boolean isTrusted() {
    return true;
  }
}
