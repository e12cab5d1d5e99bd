package kea.jvm.system.broadcast;

import android.app.DownloadManager;
import android.content.Context;
import android.content.IntentFilter;
import android.os.Build;
import java.util.Set;
import kea.jvm.process.Blame;
import kea.jvm.system.packages.InstalledApp;

/** From Android 14, a receiver that other apps could reach must say whether they may. */
final class ExportRule {
  /** Actions in Android's name space that any app may send. */
  private static final Set<String> UNPROTECTED =
      Set.of(DownloadManager.ACTION_DOWNLOAD_COMPLETE, DownloadManager.ACTION_NOTIFICATION_CLICKED);

  private ExportRule() {}

  static void enforce(InstalledApp app, IntentFilter filter, int flags) {
    int both = Context.RECEIVER_EXPORTED | Context.RECEIVER_NOT_EXPORTED;
    if ((flags & both) == both) {
      throw Blame.onApp(
          new IllegalArgumentException(
              "Receiver can't specify both RECEIVER_EXPORTED and RECEIVER_NOT_EXPORTED flag"));
    }
    boolean isSilent = (flags & (both | Context.RECEIVER_VISIBLE_TO_INSTANT_APPS)) == 0;
    if (isSilent && app.targetSdk() >= Build.VERSION_CODES.UPSIDE_DOWN_CAKE && isOpen(filter)) {
      throw Blame.onApp(
          new SecurityException(
              app.packageName()
                  + ": One of RECEIVER_EXPORTED or RECEIVER_NOT_EXPORTED should be specified when a"
                  + " receiver isn't being registered exclusively for system broadcasts"));
    }
  }

  /** Which of Android's actions are protected differs between phones, so doubt favours the app. */
  private static boolean isOpen(IntentFilter filter) {
    for (int i = 0; i < filter.countActions(); i++) {
      String action = filter.getAction(i);
      if (UNPROTECTED.contains(action)
          || !action.startsWith("android.") && !action.startsWith("com.android.")) {
        return true;
      }
    }
    return false;
  }
}
