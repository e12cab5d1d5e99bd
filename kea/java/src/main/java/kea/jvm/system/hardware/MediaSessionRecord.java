package kea.jvm.system.hardware;

import android.app.PendingIntent;
import android.content.pm.ParceledListSlice;
import android.media.MediaMetadata;
import android.media.session.ISessionCallback;
import android.media.session.ISessionController;
import android.media.session.ISessionControllerCallback;
import android.media.session.MediaSession;
import android.media.session.ParcelableListBinder;
import android.media.session.PlaybackState;
import android.net.Uri;
import android.os.Bundle;
import android.os.IBinder;
import android.os.Process;
import android.os.RemoteException;
import android.os.ResultReceiver;
import java.util.ArrayList;
import java.util.List;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.system.packages.InstalledApp;

/**
 * One media session. Only the app refers to it, so it dies with the process. The callbacks that it
 * calls only post to the app's handlers.
 */
@Ignores({
  "setActive",
  "setMediaButtonReceiver",
  "setMediaButtonBroadcastReceiver",
  "setPlaybackToLocal"
})
final class MediaSessionRecord {
  private interface News {
    void tell(ISessionControllerCallback listener) throws RemoteException;
  }

  private final String app;
  private final ISessionCallback owner;
  private final String tag;
  private final ISessionController controller =
      Binders.objectOf(ISessionController.class, new Controller());
  private final List<ISessionControllerCallback> listeners = new ArrayList<>();
  private MediaMetadata metadata;
  private PlaybackState state;
  private List<MediaSession.QueueItem> queue;
  private CharSequence queueTitle;
  private Bundle extras;
  private PendingIntent launch;
  private int flags;
  private int ratingType;

  MediaSessionRecord(String app, ISessionCallback owner, String tag) {
    this.app = app;
    this.owner = owner;
    this.tag = tag;
  }

  private void announce(News news) throws RemoteException {
    for (ISessionControllerCallback listener : listeners) {
      news.tell(listener);
    }
  }

  @Call
  ISessionController getController() {
    return controller;
  }

  @Call
  void setMetadata(MediaMetadata next) throws RemoteException {
    metadata = next;
    announce(listener -> listener.onMetadataChanged(next));
  }

  @Call
  void setPlaybackState(PlaybackState next) throws RemoteException {
    state = next;
    announce(listener -> listener.onPlaybackStateChanged(next));
  }

  @Call
  void sendEvent(String event, Bundle data) throws RemoteException {
    announce(listener -> listener.onEvent(event, data));
  }

  @Call
  void destroySession() throws RemoteException {
    announce(ISessionControllerCallback::onSessionDestroyed);
    listeners.clear();
  }

  @Call
  void resetQueue() {
    queue = null;
  }

  @Call
  IBinder getBinderForSetQueue() {
    return new ParcelableListBinder<MediaSession.QueueItem>(items -> queue = items);
  }

  @Call
  void setQueueTitle(CharSequence title) {
    queueTitle = title;
  }

  @Call
  void setExtras(Bundle next) {
    extras = next;
  }

  @Call
  void setLaunchPendingIntent(PendingIntent next) {
    launch = next;
  }

  @Call
  void setFlags(int next) {
    flags = next;
  }

  @Call
  void setRatingType(int next) {
    ratingType = next;
  }

  @Ignores("getSessionInfo")
  private final class Controller {
    @Call
    void registerCallback(String caller, ISessionControllerCallback listener) {
      listeners.add(listener);
    }

    @Call
    void unregisterCallback(ISessionControllerCallback listener) {
      listeners.remove(listener);
    }

    @Call
    String getPackageName() {
      return app;
    }

    @Call
    String getTag() {
      return tag;
    }

    @Call
    MediaMetadata getMetadata() {
      return metadata;
    }

    @Call
    PlaybackState getPlaybackState() {
      return state;
    }

    @Call
    ParceledListSlice<MediaSession.QueueItem> getQueue() {
      return queue == null ? null : new ParceledListSlice<>(queue);
    }

    @Call
    CharSequence getQueueTitle() {
      return queueTitle;
    }

    @Call
    Bundle getExtras() {
      return extras;
    }

    @Call
    PendingIntent getLaunchPendingIntent() {
      return launch;
    }

    @Call
    long getFlags() {
      return flags;
    }

    @Call
    int getRatingType() {
      return ratingType;
    }

    @Call
    void sendCommand(String caller, String command, Bundle data, ResultReceiver reply)
        throws RemoteException {
      owner.onCommand(app, Process.myPid(), InstalledApp.UID, command, data, reply);
    }

    @Call
    void prepare() throws RemoteException {
      owner.onPrepare(app, Process.myPid(), InstalledApp.UID);
    }

    @Call
    void play() throws RemoteException {
      owner.onPlay(app, Process.myPid(), InstalledApp.UID);
    }

    @Call
    void playFromMediaId(String caller, String id, Bundle data) throws RemoteException {
      owner.onPlayFromMediaId(app, Process.myPid(), InstalledApp.UID, id, data);
    }

    @Call
    void playFromUri(String caller, Uri uri, Bundle data) throws RemoteException {
      owner.onPlayFromUri(app, Process.myPid(), InstalledApp.UID, uri, data);
    }

    @Call
    void skipToQueueItem(String caller, long id) throws RemoteException {
      owner.onSkipToTrack(app, Process.myPid(), InstalledApp.UID, id);
    }

    @Call
    void pause() throws RemoteException {
      owner.onPause(app, Process.myPid(), InstalledApp.UID);
    }

    @Call
    void stop() throws RemoteException {
      owner.onStop(app, Process.myPid(), InstalledApp.UID);
    }

    @Call
    void next() throws RemoteException {
      owner.onNext(app, Process.myPid(), InstalledApp.UID);
    }

    @Call
    void previous() throws RemoteException {
      owner.onPrevious(app, Process.myPid(), InstalledApp.UID);
    }

    @Call
    void fastForward() throws RemoteException {
      owner.onFastForward(app, Process.myPid(), InstalledApp.UID);
    }

    @Call
    void rewind() throws RemoteException {
      owner.onRewind(app, Process.myPid(), InstalledApp.UID);
    }

    @Call
    void seekTo(String caller, long position) throws RemoteException {
      owner.onSeekTo(app, Process.myPid(), InstalledApp.UID, position);
    }

    @Call
    void sendCustomAction(String caller, String action, Bundle data) throws RemoteException {
      owner.onCustomAction(app, Process.myPid(), InstalledApp.UID, action, data);
    }
  }
}
