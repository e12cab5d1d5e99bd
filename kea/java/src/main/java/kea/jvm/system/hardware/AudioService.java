package kea.jvm.system.hardware;

import android.media.AudioManager;
import android.media.AudioRoutesInfo;
import android.media.IRingtonePlayer;
import android.os.IBinder;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.process.Blame;

/** {@code IAudioService}: it keeps volumes and modes, and no other app wants the focus. */
@Ignores({
  "playerAttributes",
  "playerEvent",
  "releasePlayer",
  "playerSessionId",
  "playerHasOpPlayAudio",
  "playSoundEffect",
  "playSoundEffectVolume",
  "loadSoundEffects",
  "unloadSoundEffects",
  "areNavigationRepeatSoundEffectsEnabled",
  "isMusicActive",
  "isVolumeFixed",
  "isBluetoothScoOn",
  "isBluetoothA2dpOn",
  "isMicrophoneMuted",
  "unregisterAudioFocusClient",
  "forceVolumeControlStream",
  "getStreamMinVolume",
  "getAudioProductStrategies",
  "registerPlaybackCallback",
  "unregisterPlaybackCallback",
  "getActivePlaybackConfigurations"
})
final class AudioService {
  /** By stream, from {@code STREAM_VOICE_CALL} to {@code STREAM_ASSISTANT}. */
  private static final int[] LOUDEST = {5, 7, 7, 15, 7, 7, 15, 7, 15, 15, 15, 15};

  private final int[] volumes = {4, 5, 5, 5, 6, 5, 7, 5, 5, 5, 5, 5};
  private int ringerMode = AudioManager.RINGER_MODE_NORMAL;
  private int mode = AudioManager.MODE_NORMAL;
  private boolean isSpeakerOn;
  private int players;

  private static int valid(int stream) {
    if (stream < 0 || stream >= LOUDEST.length) {
      throw Blame.onApp(new IllegalArgumentException("Bad stream type " + stream));
    }
    return stream;
  }

  @Call
  int getStreamVolume(int stream) {
    return volumes[valid(stream)];
  }

  @Call
  int getLastAudibleStreamVolume(int stream) {
    return getStreamVolume(stream);
  }

  @Call
  int getStreamMaxVolume(int stream) {
    return LOUDEST[valid(stream)];
  }

  @Call
  boolean isStreamMute(int stream) {
    return getStreamVolume(stream) == 0;
  }

  @Call
  void setStreamVolumeWithAttribution(int stream, int volume) {
    volumes[valid(stream)] = Math.max(0, Math.min(volume, LOUDEST[stream]));
  }

  @Call
  void adjustStreamVolumeWithAttribution(int stream, int direction) {
    if (Math.abs(direction) == 1) {
      setStreamVolumeWithAttribution(stream, getStreamVolume(stream) + direction);
    }
  }

  @Call
  int getDeviceMaskForStream() {
    return AudioManager.DEVICE_OUT_SPEAKER;
  }

  @Call
  int getUiSoundsStreamType() {
    return AudioManager.STREAM_RING;
  }

  @Call
  int getRingerModeExternal() {
    return ringerMode;
  }

  @Call
  boolean isValidRingerMode(int ringer) {
    return ringer >= 0 && ringer <= AudioManager.RINGER_MODE_MAX;
  }

  @Call
  void setRingerModeExternal(int ringer) {
    ringerMode = ringer;
  }

  @Call
  int getMode() {
    return mode;
  }

  @Call
  void setMode(int next) {
    mode = next;
  }

  @Call
  boolean isSpeakerphoneOn() {
    return isSpeakerOn;
  }

  @Call
  void setSpeakerphoneOn(IBinder client, boolean isOn) {
    isSpeakerOn = isOn;
  }

  @Call
  int requestAudioFocus() {
    return AudioManager.AUDIOFOCUS_REQUEST_GRANTED;
  }

  @Call
  int abandonAudioFocus() {
    return AudioManager.AUDIOFOCUS_REQUEST_GRANTED;
  }

  @Call
  int trackPlayer() {
    return ++players;
  }

  @Call
  AudioRoutesInfo startWatchingRoutes() {
    return new AudioRoutesInfo();
  }

  @Call
  IRingtonePlayer getRingtonePlayer() {
    return Binders.objectOf(IRingtonePlayer.class, new SilentRingtones());
  }

  @Ignores({
    "play",
    "playWithVolumeShaping",
    "playAsync",
    "stop",
    "stopAsync",
    "isPlaying",
    "setPlaybackProperties"
  })
  private static final class SilentRingtones {}
}
