package kea.jvm.system.data;

import android.Manifest;
import android.content.ComponentName;
import android.content.ContentValues;
import android.content.IntentFilter;
import android.provider.CalendarContract;
import android.provider.CallLog;
import android.provider.ContactsContract;
import android.provider.DocumentsContract;
import android.provider.MediaStore;
import android.provider.Settings;
import android.provider.Telephony;
import android.provider.UserDictionary;
import java.util.ArrayList;
import java.util.List;
import kea.jvm.system.content.Providers;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.packages.OtherApps;
import kea.jvm.system.permission.Permissions;
import kea.jvm.system.settings.DeviceSettings;

/** Installs the system's content providers, and the files that a new device has. */
public final class SystemData {
  private SystemData() {}

  public static MediaIndex install(
      Providers providers,
      OtherApps others,
      InstalledApp app,
      Permissions permissions,
      DeviceSettings settings) {
    MediaIndex media = new MediaIndex(app.packageName());
    for (String sound :
        List.of(
            Settings.System.RINGTONE,
            Settings.System.NOTIFICATION_SOUND,
            Settings.System.ALARM_ALERT)) {
      settings.put(sound, media.uriOf(Samples.RINGTONE).toString());
    }
    List<ContentValues> downloads = new ArrayList<>();
    providers.add(MediaStore.AUTHORITY, () -> new MediaFiles(media, permissions, app.targetSdk()));
    providers.add(Settings.AUTHORITY, () -> new SettingsTables(settings));
    providers.add("downloads", () -> new DownloadQueue(permissions, downloads));
    providers.add(Documents.AUTHORITY, Documents::new);
    others.addProvider(
        new ComponentName(
            "com.android.externalstorage", "com.android.externalstorage.ExternalStorageProvider"),
        Documents.AUTHORITY,
        new IntentFilter(DocumentsContract.PROVIDER_INTERFACE));
    addPersonalData(providers, permissions);
    return media;
  }

  private static void addPersonalData(Providers providers, Permissions permissions) {
    for (String authority : List.of(ContactsContract.AUTHORITY, "contacts")) {
      providers.add(
          authority,
          () ->
              new EmptyProvider(
                  permissions,
                  List.of(
                      ContactsContract.Data.class,
                      ContactsContract.PhoneLookup.class,
                      ContactsContract.Groups.class),
                  Manifest.permission.READ_CONTACTS,
                  Manifest.permission.WRITE_CONTACTS));
    }
    for (String authority : List.of("sms", "mms", "mms-sms")) {
      providers.add(
          authority,
          () ->
              new EmptyProvider(
                  permissions,
                  List.of(Telephony.Sms.class, Telephony.Mms.class),
                  Manifest.permission.READ_SMS));
    }
    providers.add(
        CalendarContract.AUTHORITY,
        () ->
            new EmptyProvider(
                permissions,
                List.of(CalendarContract.Instances.class, CalendarContract.Calendars.class),
                Manifest.permission.READ_CALENDAR,
                Manifest.permission.WRITE_CALENDAR));
    providers.add(
        CallLog.AUTHORITY,
        () ->
            new EmptyProvider(
                permissions,
                List.of(CallLog.Calls.class),
                Manifest.permission.READ_CALL_LOG,
                Manifest.permission.WRITE_CALL_LOG));
    providers.add(
        UserDictionary.AUTHORITY,
        () -> new EmptyProvider(permissions, List.of(UserDictionary.Words.class)));
  }
}
