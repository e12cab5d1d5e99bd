package kea.jvm.patch;

import android.app.LoadedApk;
import android.content.pm.ApplicationInfo;
import android.os.IBinder;
import android.os.Process;
import android.util.Log;
import java.util.HashMap;
import java.util.Map;
import kea.jvm.link.Original;
import kea.jvm.link.Patch;
import kea.jvm.process.AndroidProcess;
import kea.jvm.process.Blame;
import kea.jvm.process.Hidden;
import kea.jvm.process.Zygote;
import kea.jvm.record.DeviceLog;
import kea.jvm.runtime.AppProcess;
import kea.jvm.system.SystemServer;
import kea.jvm.system.packages.BootServices;
import kea.jvm.system.packages.InstalledApp;

/** What the kernel and the runtime give a process: its identity, code, log and services. */
final class ProcessPatches {
  private ProcessPatches() {}

  @Patch(
      value = "android.app.ActivityThread",
      skips = {
        "setupGraphicsSupport",
        "updateHttpProxy",
        "initZipPathValidatorCallback",
        "reportSizeConfigurations"
      })
  static final class MainThread {}

  @Patch(value = "android.app.ActivityThread$AndroidOs", skips = "install")
  static final class SystemCalls {}

  @Patch(
      value = "android.security.net.config.NetworkSecurityConfigProvider",
      skips = {"install", "handleNewApplication"})
  static final class NetworkSecurity {}

  @Patch(value = "android.net.Proxy", skips = "setHttpProxyConfiguration")
  static final class HttpProxy {}

  @Patch(value = "android.net.ConnectivityManager", skips = "getDefaultProxy")
  static final class NoProxy {}

  @Patch(value = "android.net.TrafficStats", skips = "init")
  static final class Traffic {}

  @Patch(value = "android.ddm.DdmHandleAppName", skips = "setAppName")
  static final class Debugger {}

  @Patch(value = "com.android.internal.os.BinderInternal", skips = "addGcWatcher")
  static final class GcWatcher {}

  /** Its violations come from ART's hooks, which the JVM lacks. */
  @Patch(
      value = "android.os.StrictMode",
      skips = {
        "initThreadDefaults",
        "initVmDefaults",
        "setVmPolicy",
        "setThreadPolicy",
        "setThreadPolicyMask"
      })
  static final class StrictMode {}

  @Patch("android.app.LoadedApk")
  static final class Code {
    public static void createOrUpdateClassLoaderLocked(LoadedApk apk) {
      ApplicationInfo info = apk.getApplicationInfo();
      ClassLoader loader =
          info.uid == InstalledApp.UID
              ? AppProcess.current().classLoader()
              : LoadedApk.class.getClassLoader();
      Hidden.set(LoadedApk.class, apk, "mDefaultClassLoader", loader);
      Hidden.set(LoadedApk.class, apk, "mClassLoader", loader);
      Object factory = Hidden.call(LoadedApk.class, apk, "createAppFactory", info, loader);
      Hidden.set(LoadedApk.class, apk, "mAppComponentFactory", factory);
    }
  }

  @Patch("android.os.ServiceManager")
  static final class Services {
    public static IBinder getService(String name) {
      SystemServer system = SystemServer.current();
      return (system == null ? BootServices.create() : system.binders).named(name);
    }

    public static IBinder checkService(String name) {
      return getService(name);
    }

    public static IBinder waitForService(String name) {
      return getService(name);
    }
  }

  @Patch("android.os.Process")
  static final class Identity {
    public static int myUid() {
      return InstalledApp.UID;
    }

    public static int myPid() {
      SystemServer system = SystemServer.current();
      AndroidProcess process = system == null ? null : system.processes.running();
      return process == null ? 1 : process.pid();
    }

    public static int myTid() {
      Thread thread = Thread.currentThread();
      return myPid() + (AppProcess.current().isMainThread(thread) ? 0 : (int) thread.getId());
    }

    public static void sendSignal(int pid, int signal) {
      if (pid == myPid() && signal == Process.SIGNAL_KILL) {
        AppProcess.current().exit();
      }
    }
  }

  @Patch("android.os.Binder")
  static final class Caller {
    public static int getCallingUid() {
      return Identity.myUid();
    }

    public static int getCallingPid() {
      return Identity.myPid();
    }
  }

  @Patch("android.os.Looper")
  static final class MainLooper {
    public static void prepareMainLooper() {
      prepare();
      Zygote.renewThreads();
    }

    @Original(value = "prepareMainLooper", isStatic = true)
    private static native void prepare();
  }

  @Patch("android.util.Log")
  static final class Logs {
    public static int println_native(int buffer, int priority, String tag, String message) {
      if (message == null) {
        throw Blame.onApp(new NullPointerException("println needs a message"));
      }
      DeviceLog.add(priority, tag, message);
      return message.length();
    }

    public static boolean isLoggable(String tag, int priority) {
      return priority >= Log.INFO;
    }

    public static int logger_entry_max_payload_native() {
      return 4068;
    }
  }

  @Patch("android.provider.Settings$NameValueCache")
  static final class Settings {
    public static String getStringForUser(Object cache, Object resolver, String name) {
      return SystemServer.current().settings.get(name);
    }

    public static boolean putStringForUser(
        Object cache, Object resolver, String name, String value) {
      SystemServer.current().settings.put(name, value);
      return true;
    }
  }

  @Patch("android.provider.Settings$Config")
  static final class Flags {
    public static Map<String, String> getStrings() {
      return new HashMap<>();
    }
  }
}
