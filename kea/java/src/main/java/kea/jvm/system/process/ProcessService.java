package kea.jvm.system.process;

import android.app.ActivityManager;
import android.app.IApplicationThread;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageManager;
import android.content.pm.ProviderInfoList;
import android.content.res.CompatibilityInfo;
import android.content.res.Configuration;
import android.os.Build;
import android.os.Bundle;
import android.os.RemoteException;
import dalvik.system.VMRuntime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.runtime.Clock;
import kea.jvm.runtime.libcore.Sorting;
import kea.jvm.system.packages.Components;
import kea.jvm.system.packages.InstalledApp;

/** The calls of {@code IActivityManager} that are about the process itself. */
@Ignores({
  "finishAttachApplication",
  "isUserAMonkey",
  "setRenderThread",
  "getCurrentUserId",
  "handleApplicationWtf",
  "handleApplicationStrictModeViolation",
  "getHistoricalProcessExitReasons",
  "getProcessesInErrorState",
  "addPackageDependency",
  "isBackgroundRestricted",
  "closeSystemDialogs"
})
public final class ProcessService {
  private static final long MEMORY = 4L << 30;

  private final Processes processes;
  private final Supplier<ApplicationInfo> app;
  private final Components components;
  private final Supplier<Configuration> configuration;
  private final BooleanSupplier isInFront;

  public ProcessService(
      Processes processes,
      Supplier<ApplicationInfo> app,
      Components components,
      Supplier<Configuration> configuration,
      BooleanSupplier isInFront) {
    this.processes = processes;
    this.app = app;
    this.components = components;
    this.configuration = configuration;
    this.isInFront = isInFront;
  }

  @Call
  void attachApplication(IApplicationThread thread) throws RemoteException {
    ApplicationInfo info = app.get();
    VMRuntime.getRuntime().setTargetSdkVersion(info.targetSdkVersion);
    Sorting.setTargetSdk(info.targetSdkVersion);
    long flags = PackageManager.GET_META_DATA | PackageManager.GET_URI_PERMISSION_PATTERNS;
    thread.bindApplication(
        info.processName,
        info,
        null,
        null,
        ProviderInfoList.fromList(new ArrayList<>(components.providers(flags))),
        null,
        null,
        null,
        null,
        null,
        0,
        false,
        false,
        false,
        false,
        configuration.get(),
        CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO,
        null,
        new Bundle(),
        Build.UNKNOWN,
        null,
        null,
        CompatChanges.disabledFor(info.targetSdkVersion),
        null,
        Clock.uptimeMillis(),
        Clock.uptimeMillis());
    processes.running().attach(thread);
  }

  @Call
  List<ActivityManager.RunningAppProcessInfo> getRunningAppProcesses() {
    ActivityManager.RunningAppProcessInfo info = new ActivityManager.RunningAppProcessInfo();
    getMyMemoryState(info);
    return new ArrayList<>(List.of(info));
  }

  @Call
  void getMyMemoryState(ActivityManager.RunningAppProcessInfo out) {
    ApplicationInfo info = app.get();
    out.processName = info.processName;
    out.pkgList = new String[] {info.packageName};
    out.pid = processes.running().pid();
    out.uid = InstalledApp.UID;
    out.importance =
        isInFront.getAsBoolean()
            ? ActivityManager.RunningAppProcessInfo.IMPORTANCE_FOREGROUND
            : ActivityManager.RunningAppProcessInfo.IMPORTANCE_CACHED;
  }

  @Call
  void getMemoryInfo(ActivityManager.MemoryInfo out) {
    out.totalMem = MEMORY;
    out.advertisedMem = MEMORY;
    out.availMem = MEMORY / 2;
    out.threshold = MEMORY / 20;
  }
}
