package kea.lab;

import android.Manifest;
import android.app.Activity;
import android.content.Intent;
import android.graphics.Bitmap;
import android.graphics.BitmapFactory;
import android.provider.MediaStore;
import java.io.IOException;
import java.io.InputStream;

/** The commands that bring up the system's prompts and other apps. */
final class OtherApps {
  private static final int REQUEST = 8;

  private OtherApps() {}

  static void run(Activity activity, String command) {
    String contacts = Manifest.permission.READ_CONTACTS;
    Intent share = new Intent(Intent.ACTION_SEND).setType("text/plain");
    Intent open = new Intent(Intent.ACTION_OPEN_DOCUMENT).setType("image/*");
    switch (command) {
      case "contacts" -> activity.requestPermissions(new String[] {contacts}, REQUEST);
      case "notifications" ->
          activity.requestPermissions(
              new String[] {Manifest.permission.POST_NOTIFICATIONS}, REQUEST);
      case "check" -> {
        Lab.say("permission=" + activity.checkSelfPermission(contacts));
        Lab.say("rationale=" + activity.shouldShowRequestPermissionRationale(contacts));
      }
      case "share" -> activity.startActivity(Intent.createChooser(share, "Send it"));
      case "camera" ->
          activity.startActivityForResult(new Intent(MediaStore.ACTION_IMAGE_CAPTURE), REQUEST);
      case "open" ->
          activity.startActivityForResult(open.addCategory(Intent.CATEGORY_OPENABLE), REQUEST);
      case "nobody" -> Lab.attempt(() -> activity.startActivity(new Intent("kea.lab.NOBODY")));
      default -> Lab.say("there is no command " + command);
    }
  }

  /** Says whether a result holds a picture that can be read. */
  static void describe(Activity activity, Intent result) throws IOException {
    if (result.getData() == null) {
      Lab.say("thumbnail=" + (result.getParcelableExtra("data", Bitmap.class).getWidth() > 0));
      return;
    }
    try (InputStream content = activity.getContentResolver().openInputStream(result.getData())) {
      Lab.say(result.getData().getScheme() + "=" + (BitmapFactory.decodeStream(content) != null));
    }
  }
}
