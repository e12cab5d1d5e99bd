package kea.jvm.patch;

import kea.jvm.link.Patch;

/** The limits against which the framework checks an audio format. */
@Patch("android.media.AudioSystem")
final class AudioLimitsPatch {
  private AudioLimitsPatch() {}

  public static int native_getMaxChannelCount() {
    return 12;
  }

  public static int native_getMinSampleRate() {
    return 4000;
  }

  public static int native_getMaxSampleRate() {
    return 192_000;
  }
}
