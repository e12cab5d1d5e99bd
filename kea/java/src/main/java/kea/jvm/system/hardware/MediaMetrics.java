package kea.jvm.system.hardware;

import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;

/** {@code IMediaMetricsManager}, to which ExoPlayer reports. */
@Ignores({
  "reportPlaybackMetrics",
  "reportNetworkEvent",
  "reportPlaybackErrorEvent",
  "reportPlaybackStateEvent",
  "reportTrackChangeEvent",
  "releaseSessionId"
})
final class MediaMetrics {
  private int sessions;

  @Call
  String getPlaybackSessionId() {
    return "session-" + ++sessions;
  }
}
