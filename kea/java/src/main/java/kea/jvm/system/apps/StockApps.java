package kea.jvm.system.apps;

import android.Manifest;
import android.app.Activity;
import android.content.ComponentName;
import android.content.Intent;
import android.media.RingtoneManager;
import android.net.Uri;
import android.provider.MediaStore;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import kea.jvm.system.data.MediaIndex;
import kea.jvm.system.data.Samples;
import kea.jvm.system.packages.Components;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.packages.OtherApps;
import kea.jvm.system.page.Page;
import kea.jvm.system.page.StandIn;
import kea.jvm.system.permission.Permissions;
import kea.jvm.system.process.Processes;

/** Installs the other apps of a stock emulator image. It has no app store. */
public final class StockApps {
  static final String FILES = "com.android.documentsui";
  static final String GALLERY = "com.android.gallery3d";
  private static final String MEDIA = "com.android.providers.media.module";
  private static final String SOUNDS = "com.android.soundpicker";
  private static final List<String> CAPTURES =
      List.of(
          MediaStore.ACTION_IMAGE_CAPTURE,
          MediaStore.ACTION_IMAGE_CAPTURE_SECURE,
          MediaStore.ACTION_VIDEO_CAPTURE);

  private StockApps() {}

  public static void install(
      OtherApps others,
      Components components,
      InstalledApp app,
      Processes processes,
      Permissions permissions,
      MediaIndex media) {
    new PlainApps(others).install();
    others.add(
        Chooser.NAME,
        "Share",
        launch -> new Chooser(launch, components, app),
        new Filter(Intent.ACTION_CHOOSER));
    others.add(
        CameraApp.NAME,
        "Camera",
        launch -> new CameraApp(launch, processes),
        new Filter(CAPTURES.toArray(String[]::new)),
        new Filter(
            MediaStore.INTENT_ACTION_STILL_IMAGE_CAMERA, MediaStore.INTENT_ACTION_VIDEO_CAMERA));
    others.add(
        new ComponentName(SOUNDS, SOUNDS + ".RingtonePickerActivity"),
        "Sounds",
        launch -> () -> ringtones(launch, media),
        new Filter(RingtoneManager.ACTION_RINGTONE_PICKER));
    addPickers(others, launch -> new FilePicker(launch, media));
    others.restrict(intent -> enforcePermission(intent, app, permissions));
  }

  private static void addPickers(OtherApps others, Function<StandIn.Launch, StandIn> picker) {
    others.add(
        new ComponentName(FILES, FILES + ".picker.PickActivity"),
        "Files",
        picker,
        new Filter(
                Intent.ACTION_GET_CONTENT,
                Intent.ACTION_OPEN_DOCUMENT,
                Intent.ACTION_CREATE_DOCUMENT)
            .categories(Intent.CATEGORY_OPENABLE)
            .types("*/*"),
        new Filter(Intent.ACTION_OPEN_DOCUMENT_TREE));
    others.add(
        new ComponentName(GALLERY, GALLERY + ".app.DialogPicker"),
        "Gallery",
        picker,
        new Filter(Intent.ACTION_PICK)
            .types("image/*", "video/*", "audio/*")
            .tables("image", "video", "audio"));
    others.add(
        new ComponentName(MEDIA, MEDIA + ".PhotoPickerActivity"),
        "Media",
        picker,
        new Filter(MediaStore.ACTION_PICK_IMAGES),
        new Filter(MediaStore.ACTION_PICK_IMAGES).types("image/*", "video/*"));
  }

  private static Page ringtones(StandIn.Launch launch, MediaIndex media) {
    Consumer<Uri> pick =
        uri ->
            launch.finish(
                Activity.RESULT_OK,
                new Intent().putExtra(RingtoneManager.EXTRA_RINGTONE_PICKED_URI, uri));
    Page page = new Page(SOUNDS).text("title", "Sounds");
    if (launch.intent().getBooleanExtra(RingtoneManager.EXTRA_RINGTONE_SHOW_SILENT, true)) {
      page.button("android:id/text1", "None", () -> pick.accept(null));
    }
    return page.button(
        "android:id/text1", "Chime", () -> pick.accept(media.uriOf(Samples.RINGTONE)));
  }

  /** An app that declares the camera permission may not get round a refusal by asking a camera. */
  private static void enforcePermission(Intent intent, InstalledApp app, Permissions permissions) {
    String action = Objects.toString(intent.getAction());
    String denial = "Permission Denial: starting " + intent;
    if (action.equals(Intent.ACTION_CALL)) {
      permissions.enforce(denial, Manifest.permission.CALL_PHONE);
    } else if (CAPTURES.contains(action)
        && app.requestedPermissions().contains(Manifest.permission.CAMERA)) {
      permissions.enforce(denial, Manifest.permission.CAMERA);
    }
  }
}
