package kea.jvm.system.basic;

import android.Manifest;
import android.accounts.Account;
import android.accounts.AccountManager;
import android.accounts.IAccountManagerResponse;
import android.app.UiModeManager;
import android.content.Context;
import android.content.res.Configuration;
import android.os.Bundle;
import android.os.LocaleList;
import android.os.RemoteException;
import android.os.VibratorInfo;
import kea.jvm.binder.Binders;
import kea.jvm.binder.Call;
import kea.jvm.binder.Ignores;
import kea.jvm.runtime.Unsupported;
import kea.jvm.system.display.Screen;
import kea.jvm.system.permission.Permissions;
import kea.jvm.system.process.Processes;

/** The small services that nearly every app meets. */
public final class BasicServices {
  private BasicServices() {}

  public static void install(
      Binders binders, Processes processes, Permissions permissions, Screen screen) {
    binders.serve("mount", new StorageService());
    binders.serve(Context.STORAGE_STATS_SERVICE, new StorageService.Stats());
    binders.serve(Context.CLIPBOARD_SERVICE, new ClipboardService(processes));
    binders.serve(Context.INPUT_SERVICE, new InputDeviceService());
    binders.serve(Context.UI_MODE_SERVICE, new UiMode(screen));
    binders.serve(Context.TEXT_SERVICES_MANAGER_SERVICE, new NoSpellChecker());
    binders.serve(Context.LOCALE_SERVICE, new Locales(screen));
    binders.serve(Context.TRUST_SERVICE, new NoScreenLock());
    binders.serve(Context.ACCOUNT_SERVICE, new NoAccounts());
    binders.serve(Context.VIBRATOR_MANAGER_SERVICE, new Vibrators(permissions));
  }

  /** Night mode is locked, so an app cannot set it for the whole phone. */
  @Ignores({"addCallback", "getContrast", "setNightMode", "getActiveProjectionTypes"})
  private record UiMode(Screen screen) {
    @Call
    int getCurrentModeType() {
      return Configuration.UI_MODE_TYPE_NORMAL;
    }

    @Call
    int getNightMode() {
      return screen.appearance().isDark()
          ? UiModeManager.MODE_NIGHT_YES
          : UiModeManager.MODE_NIGHT_NO;
    }

    @Call
    boolean isNightModeLocked() {
      return true;
    }
  }

  @Ignores({
    "getCurrentSpellChecker",
    "getCurrentSpellCheckerSubtype",
    "isSpellCheckerEnabled",
    "getEnabledSpellCheckers"
  })
  private static final class NoSpellChecker {}

  /** Setting the app's locales would change its configuration, and is not modelled. */
  @Ignores("getOverrideLocaleConfig")
  private record Locales(Screen screen) {
    @Call
    LocaleList getApplicationLocales() {
      return LocaleList.getEmptyLocaleList();
    }

    @Call
    LocaleList getSystemLocales() {
      return new LocaleList(screen.appearance().locale());
    }
  }

  @Ignores({"isDeviceLocked", "isDeviceSecure"})
  private static final class NoScreenLock {}

  @Ignores({
    "getAccountsAsUser",
    "getAccountsForPackage",
    "getAccountsByTypeForPackage",
    "getPassword",
    "getUserData",
    "peekAuthToken",
    "invalidateAuthToken",
    "registerAccountListener",
    "unregisterAccountListener"
  })
  private static final class NoAccounts {
    @Call
    boolean addAccountExplicitly() {
      throw Unsupported.report("accounts in the AccountManager");
    }

    @Call
    void addAccount() {
      Unsupported.need("accounts in the AccountManager");
    }

    @Call
    void getAccountsByFeatures(IAccountManagerResponse response) throws RemoteException {
      Bundle none = new Bundle();
      none.putParcelableArray(AccountManager.KEY_ACCOUNTS, new Account[0]);
      response.onResult(none);
    }
  }

  @Ignores("isVibrating")
  private record Vibrators(Permissions permissions) {
    @Call
    int[] getVibratorIds() {
      return new int[] {0};
    }

    @Call
    VibratorInfo getVibratorInfo(int id) {
      return new VibratorInfo.Builder(id).build();
    }

    @Call
    void vibrate() {
      permissions.enforce("vibrate", Manifest.permission.VIBRATE);
    }

    @Call
    void cancelVibrate() {
      permissions.enforce("cancelVibrate", Manifest.permission.VIBRATE);
    }
  }
}
