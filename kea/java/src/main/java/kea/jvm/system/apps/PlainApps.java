package kea.jvm.system.apps;

import android.app.DownloadManager;
import android.app.WallpaperManager;
import android.app.admin.DevicePolicyManager;
import android.content.ComponentName;
import android.content.Intent;
import android.content.IntentFilter;
import android.provider.AlarmClock;
import android.provider.ContactsContract;
import android.provider.DocumentsContract;
import android.provider.Settings;
import android.speech.tts.TextToSpeech;
import java.util.List;
import java.util.Objects;
import kea.jvm.system.data.Constants;
import kea.jvm.system.packages.OtherApps;
import kea.jvm.system.page.Page;

/** The apps of a stock image that only take an intent. Each shows its name, until Back. */
final class PlainApps {
  private static final List<String> SETTINGS_ACTIONS = Constants.of(Settings.class, "ACTION_.*");

  private final OtherApps others;

  PlainApps(OtherApps others) {
    this.others = others;
  }

  void install() {
    addCommunication();
    addOrganizers();
    addViewers();
    addSystem();
  }

  private void addCommunication() {
    add(
        "com.android.chrome",
        "Browser",
        Filter.icon(Intent.CATEGORY_APP_BROWSER),
        new Filter(Intent.ACTION_VIEW).schemes("http", "https", "about"),
        new Filter(Intent.ACTION_VIEW)
            .schemes("http", "https")
            .types("text/html", "text/plain", "application/xhtml+xml"),
        new Filter(Intent.ACTION_WEB_SEARCH, Intent.ACTION_SEARCH));
    add(
        "com.android.email",
        "Email",
        Filter.icon(Intent.CATEGORY_APP_EMAIL),
        new Filter(Intent.ACTION_VIEW, Intent.ACTION_SENDTO, Intent.ACTION_SEND).schemes("mailto"),
        new Filter(Intent.ACTION_SEND, Intent.ACTION_SEND_MULTIPLE).types("*/*"));
    add(
        "com.android.messaging",
        "Messaging",
        Filter.icon(Intent.CATEGORY_APP_MESSAGING),
        new Filter(Intent.ACTION_VIEW, Intent.ACTION_SENDTO)
            .schemes("sms", "smsto", "mms", "mmsto"),
        new Filter(Intent.ACTION_VIEW).types("vnd.android-dir/mms-sms"),
        new Filter(Intent.ACTION_SEND).types("text/plain", "image/*", "audio/*", "video/*"));
    add(
        "com.android.dialer",
        "Phone",
        Filter.icon(),
        new Filter(Intent.ACTION_DIAL, Intent.ACTION_CALL_BUTTON),
        new Filter(Intent.ACTION_DIAL, Intent.ACTION_VIEW, Intent.ACTION_CALL)
            .schemes("tel", "voicemail"),
        new Filter(Intent.ACTION_VIEW).tables("calls"));
  }

  private void addOrganizers() {
    String[] actions = {
      Intent.ACTION_VIEW,
      Intent.ACTION_EDIT,
      Intent.ACTION_INSERT,
      Intent.ACTION_INSERT_OR_EDIT,
      Intent.ACTION_PICK
    };
    add(
        "com.android.contacts",
        "Contacts",
        Filter.icon(Intent.CATEGORY_APP_CONTACTS),
        new Filter(actions)
            .tables(
                "contact",
                "raw_contact",
                "person",
                "phone",
                "phone_v2",
                "email_v2",
                "postal-address_v2"),
        new Filter(ContactsContract.Intents.SHOW_OR_CREATE_CONTACT).schemes("mailto", "tel"));
    add(
        "com.android.calendar",
        "Calendar",
        Filter.icon(Intent.CATEGORY_APP_CALENDAR),
        new Filter(actions).tables("event").types("time/epoch", "text/calendar"));
    add(
        "com.android.deskclock",
        "Clock",
        Filter.icon(),
        new Filter(
            AlarmClock.ACTION_SET_ALARM,
            AlarmClock.ACTION_SET_TIMER,
            AlarmClock.ACTION_SHOW_ALARMS,
            AlarmClock.ACTION_SHOW_TIMERS));
    add(
        "com.google.android.apps.maps",
        "Maps",
        Filter.icon(Intent.CATEGORY_APP_MAPS),
        new Filter(Intent.ACTION_VIEW).schemes("geo", "google.navigation", "google.streetview"));
  }

  private void addViewers() {
    add(
        StockApps.GALLERY,
        "Gallery",
        Filter.icon(Intent.CATEGORY_APP_GALLERY),
        new Filter(Intent.ACTION_VIEW).types("image/*", "video/*").tables("image", "video"),
        new Filter(Intent.ACTION_VIEW).schemes("http", "https").types("image/*", "video/*"),
        new Filter(Intent.ACTION_EDIT, Intent.ACTION_ATTACH_DATA, "com.android.camera.action.CROP")
            .types("image/*"));
    add(
        "com.android.music",
        "Music",
        Filter.icon(Intent.CATEGORY_APP_MUSIC),
        new Filter(Intent.ACTION_VIEW)
            .schemes("content", "file", "http", "https")
            .types("audio/*", "application/ogg"));
    add(
        "com.android.htmlviewer",
        "HTML Viewer",
        new Filter(Intent.ACTION_VIEW).types("text/html", "text/plain"));
    add(
        StockApps.FILES,
        "Files",
        Filter.icon(Intent.CATEGORY_APP_FILES),
        new Filter(DownloadManager.ACTION_VIEW_DOWNLOADS),
        new Filter(Intent.ACTION_VIEW)
            .types(DocumentsContract.Document.MIME_TYPE_DIR, "application/zip"));
  }

  private void addSystem() {
    String[] settings = SETTINGS_ACTIONS.toArray(String[]::new);
    add(
        "com.android.settings",
        "Settings",
        Filter.icon(),
        new Filter(settings),
        new Filter(settings).schemes("package"),
        new Filter(
            DevicePolicyManager.ACTION_ADD_DEVICE_ADMIN,
            DevicePolicyManager.ACTION_SET_NEW_PASSWORD,
            Intent.ACTION_PICK_ACTIVITY,
            Intent.ACTION_POWER_USAGE_SUMMARY,
            Intent.ACTION_SET_WALLPAPER,
            WallpaperManager.ACTION_CHANGE_LIVE_WALLPAPER,
            WallpaperManager.ACTION_LIVE_WALLPAPER_CHOOSER,
            TextToSpeech.Engine.ACTION_CHECK_TTS_DATA,
            TextToSpeech.Engine.ACTION_INSTALL_TTS_DATA,
            "com.android.settings.TTS_SETTINGS"),
        new Filter(Constants.of(Settings.Panel.class, "ACTION_.*").toArray(String[]::new)));
    add(
        "com.android.packageinstaller",
        "Package installer",
        new Filter(Intent.ACTION_VIEW, Intent.ACTION_INSTALL_PACKAGE)
            .types("application/vnd.android.package-archive"),
        new Filter(Intent.ACTION_DELETE, Intent.ACTION_UNINSTALL_PACKAGE).schemes("package"));
  }

  private void add(String packageName, String label, IntentFilter... filters) {
    others.add(
        new ComponentName(packageName, packageName + ".MainActivity"),
        label,
        launch ->
            () ->
                new Page(packageName)
                    .text("title", label)
                    .text("content", subject(launch.intent())),
        filters);
  }

  private static String subject(Intent intent) {
    return Objects.toString(intent.getDataString(), Objects.toString(intent.getAction(), ""));
  }
}
