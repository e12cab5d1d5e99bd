package kea.jvm.patch;

import android.media.MediaDataSource;
import android.media.MediaPlayer;
import android.media.PlaybackParams;
import android.os.Handler;
import java.io.FileDescriptor;
import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import kea.jvm.link.Patch;
import kea.jvm.process.Blame;
import kea.jvm.process.Hidden;
import kea.jvm.record.MadeUp;
import kea.jvm.runtime.AppProcess;
import kea.jvm.runtime.Clock;
import kea.jvm.runtime.Unsupported;
import kea.jvm.system.hardware.Playback;

/** Puts a {@link Playback} in the place of each native player. */
@Patch(
    value = "android.media.MediaPlayer",
    skips = {
      "native_init",
      "native_finalize",
      "scanInternalSubtitleTracks",
      "_setVideoSurface",
      "_setAudioStreamType",
      "_setVolume",
      "_setAuxEffectSendLevel",
      "native_setAudioSessionId",
      "native_enableDeviceCallback",
      "setPlaybackParams"
    })
final class MediaPlayerPatch {
  private static final class Players {
    final Map<MediaPlayer, Playback> all = Collections.synchronizedMap(new IdentityHashMap<>());
  }

  private record Events(Handler handler) implements Playback.Listener {
    @Override
    public void post(int event, int argument, int delayMillis) {
      handler.sendMessageDelayed(handler.obtainMessage(event, argument, 0), delayMillis);
    }

    @Override
    public void cancel(int event) {
      handler.removeMessages(event);
    }
  }

  private MediaPlayerPatch() {}

  private static Map<MediaPlayer, Playback> players() {
    return AppProcess.current().local(Players.class, Players::new).all;
  }

  /** The constructor asks for the position before the native player exists, and expects this. */
  private static Playback of(MediaPlayer player) {
    return Optional.ofNullable(players().get(player)).orElseThrow(IllegalStateException::new);
  }

  public static void native_setup(MediaPlayer player) {
    Hidden.set(MediaPlayer.class, player, "mNativeContext", 1L);
    Handler handler = Hidden.get(MediaPlayer.class, player, "mEventHandler");
    players().put(player, new Playback(new Events(handler), Clock::uptimeMillis));
  }

  public static void nativeSetDataSource(MediaPlayer player, Object http, String address)
      throws IOException {
    if (!address.matches("(?i)(https?|rtsp)://.*")) {
      throw Blame.onApp(new IOException("setDataSource failed.: status=0x80000000"));
    }
    if (AppProcess.isNetworkAllowed()) {
      Unsupported.need("streaming media");
    }
    of(player).setSource(false);
  }

  public static void setDataSource(
      MediaPlayer player, FileDescriptor file, long offset, long length) {
    of(player).setSource(length > 0);
  }

  public static void setDataSource(MediaPlayer player, MediaDataSource source) {
    of(player).setSource(true);
  }

  public static int _prepare(MediaPlayer player) throws IOException {
    of(player).prepare();
    return 0;
  }

  public static int _prepareAsync(MediaPlayer player) {
    of(player).prepareAsync();
    return 0;
  }

  public static void _start(MediaPlayer player) {
    of(player).start();
  }

  public static void _pause(MediaPlayer player) {
    of(player).pause();
  }

  public static void _stop(MediaPlayer player) {
    of(player).stop();
  }

  public static void _seekTo(MediaPlayer player, long millis) {
    of(player).seek(millis);
  }

  public static void _reset(MediaPlayer player) {
    of(player).reset();
  }

  public static void _release(MediaPlayer player) {
    Hidden.set(MediaPlayer.class, player, "mNativeContext", 0L);
    of(player).release();
  }

  public static void setLooping(MediaPlayer player, boolean loops) {
    of(player).setLooping(loops);
  }

  public static boolean isLooping(MediaPlayer player) {
    return of(player).isLooping();
  }

  public static boolean isPlaying(MediaPlayer player) {
    return of(player).isPlaying();
  }

  public static int getCurrentPosition(MediaPlayer player) {
    return of(player).position();
  }

  public static int getDuration(MediaPlayer player) {
    MadeUp.answer("MediaPlayer.getDuration");
    return of(player).duration();
  }

  public static PlaybackParams getPlaybackParams() {
    return new PlaybackParams().allowDefaults();
  }

  public static boolean native_setOutputDevice() {
    return true;
  }

  public static boolean setParameter() {
    return true;
  }

  public static int getAudioSessionId() {
    return 1;
  }
}
