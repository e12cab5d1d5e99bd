package kea.jvm.patch;

import android.Manifest;
import android.content.Intent;
import android.hardware.Camera;
import android.hardware.Sensor;
import android.hardware.SensorEventListener;
import android.hardware.camera2.CameraCharacteristics;
import android.media.SoundPool;
import android.opengl.EGLDisplay;
import android.os.Handler;
import android.renderscript.RenderScript;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import kea.jvm.link.Patch;
import kea.jvm.process.Blame;
import kea.jvm.process.Hidden;
import kea.jvm.runtime.AppProcess;
import kea.jvm.runtime.Unsupported;
import kea.jvm.system.SystemServer;
import kea.jvm.system.hardware.Sensors;

/** Native code for sensors and sound, and the hardware that this device lacks. */
final class HardwarePatches {
  private static final String CAMERA = "a camera";
  private static final String RECORDING = "recording of sound or video";

  private HardwarePatches() {}

  /** Without the permission, a phone refuses before the hardware matters. */
  private static void refuseWithout(String permission, RuntimeException refusal) {
    if (!SystemServer.current().permissions.has(permission)) {
      throw Blame.onApp(refusal);
    }
  }

  @Patch(
      value = "android.hardware.SystemSensorManager",
      skips = {"nativeClassInit", "nativeCreate", "nativeGetSensorAtIndex"})
  static final class SensorHub {
    public static List<Sensor> getFullSensorList() {
      return Sensors.ofProcess().list();
    }

    public static boolean registerListenerImpl(
        Object manager, SensorEventListener listener, Sensor sensor, int period, Handler handler) {
      if (listener == null || sensor == null) {
        return false;
      }
      Sensors.ofProcess().listen(listener, sensor, handler == null ? Handler.getMain() : handler);
      return true;
    }

    public static void unregisterListenerImpl(
        Object manager, SensorEventListener listener, Sensor sensor) {
      Sensors.ofProcess().stop(listener, sensor);
    }
  }

  @Patch(
      value = "android.media.SoundPool",
      skips = {
        "native_setup",
        "native_release",
        "unload",
        "pause",
        "resume",
        "autoPause",
        "autoResume",
        "stop",
        "setPriority",
        "setLoop",
        "setRate",
        "_setVolume",
        "_mute"
      })
  static final class Sounds {
    private static final int SAMPLE_LOADED = 1;

    private static int nextId() {
      return AppProcess.current().local(Ids.class, Ids::new).last.incrementAndGet();
    }

    public static int _load(SoundPool pool) {
      int id = nextId();
      Hidden.call(SoundPool.class, pool, "postEventFromNative", SAMPLE_LOADED, id, 0, null);
      return id;
    }

    public static int _play() {
      return nextId();
    }
  }

  private static final class Ids {
    final AtomicInteger last = new AtomicInteger();
  }

  @Patch(
      value = "android.media.ToneGenerator",
      skips = {"native_setup", "native_finalize", "stopTone", "release"})
  static final class Tones {
    public static boolean startTone() {
      return true;
    }
  }

  /** With no strategies, the framework maps streams to usages by its own table. */
  @Patch(
      value = "android.media.audiopolicy.AudioProductStrategy",
      skips = "native_list_audio_product_strategies")
  static final class Strategies {}

  /** Nothing is ever plugged in. */
  @Patch(
      value = "android.media.AudioPortEventHandler",
      skips = {"native_setup", "native_finalize"})
  static final class AudioPorts {}

  @Patch("android.hardware.Camera")
  static final class OldCamera {
    public static int getNumberOfCameras() {
      return 1;
    }

    public static void getCameraInfo(int id, Camera.CameraInfo out) {
      out.facing = Camera.CameraInfo.CAMERA_FACING_BACK;
      out.orientation = 90;
    }

    public static int native_setup() {
      refuseWithout(
          Manifest.permission.CAMERA, new RuntimeException("Fail to connect to camera service"));
      throw Unsupported.report(CAMERA);
    }
  }

  @Patch(
      value = "android.hardware.camera2.CameraManager",
      skips = {
        "registerAvailabilityCallback",
        "unregisterAvailabilityCallback",
        "registerTorchCallback",
        "unregisterTorchCallback"
      })
  static final class Cameras {
    public static String[] getCameraIdList() {
      return new String[] {"0"};
    }

    public static CameraCharacteristics getCameraCharacteristics() {
      throw Unsupported.report(CAMERA);
    }

    public static void openCameraForUid() {
      Unsupported.need(CAMERA);
    }

    public static void setTorchMode() {
      Unsupported.need(CAMERA);
    }
  }

  @Patch(
      value = "android.media.MediaRecorder",
      skips = {"native_init", "native_setup", "native_reset", "native_finalize", "release"})
  static final class Recorder {
    public static void setAudioSource() {
      refuseWithout(
          Manifest.permission.RECORD_AUDIO, new RuntimeException("setAudioSource failed."));
      Unsupported.need(RECORDING);
    }

    public static void setVideoSource() {
      Unsupported.need(RECORDING);
    }
  }

  @Patch("android.media.AudioRecord")
  static final class Microphone {
    public static int getMinBufferSize() {
      throw Unsupported.report(RECORDING);
    }

    public static int native_setup() {
      throw Unsupported.report(RECORDING);
    }
  }

  @Patch("android.media.AudioTrack")
  static final class RawSound {
    public static int getMinBufferSize() {
      throw Unsupported.report("AudioTrack");
    }

    public static int native_setup() {
      throw Unsupported.report("AudioTrack");
    }
  }

  @Patch(value = "android.media.MediaCodec", skips = "native_init")
  static final class Codecs {
    public static void native_setup() {
      Unsupported.need("media codecs");
    }
  }

  @Patch("android.media.projection.MediaProjectionManager")
  static final class Projection {
    public static Intent createScreenCaptureIntent() {
      throw Unsupported.report("screen capture");
    }
  }

  @Patch("android.renderscript.RenderScript")
  static final class Scripts {
    public static RenderScript internalCreate() {
      throw Unsupported.report("RenderScript");
    }
  }

  @Patch("android.opengl.GLSurfaceView")
  static final class GlView {
    public static void setRenderer() {
      Unsupported.need("OpenGL");
    }
  }

  @Patch("android.opengl.EGL14")
  static final class Egl {
    public static EGLDisplay eglGetDisplay() {
      throw Unsupported.report("OpenGL");
    }
  }
}
