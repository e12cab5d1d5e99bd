package kea.jvm.system.apps;

import android.content.ComponentName;
import android.content.ContentResolver;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.PackageManager;
import android.content.pm.ResolveInfo;
import android.os.Parcelable;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import kea.jvm.system.data.SharedFiles;
import kea.jvm.system.packages.Components;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.page.Page;
import kea.jvm.system.page.StandIn;

/** The share sheet, which also asks the user when several activities match an intent. */
final class Chooser implements StandIn {
  private static final String PACKAGE = "com.android.intentresolver";
  static final ComponentName NAME = new ComponentName(PACKAGE, PACKAGE + ".ChooserActivity");

  private record Choice(String label, Intent intent) {}

  private final Launch launch;
  private final List<Choice> choices = new ArrayList<>();

  Chooser(Launch launch, Components components, InstalledApp app) {
    this.launch = launch;
    for (Intent target : targets(launch.intent())) {
      for (ResolveInfo found :
          components.activities(target, typeOf(target), PackageManager.MATCH_DEFAULT_ONLY)) {
        ActivityInfo info = found.activityInfo;
        String label =
            info.packageName.equals(app.packageName())
                ? app.label()
                : info.nonLocalizedLabel.toString();
        choices.add(new Choice(label, new Intent(target).setComponent(info.getComponentName())));
      }
    }
    if (choices.size() == 1) {
      launch.forward(choices.get(0).intent());
    }
  }

  private static List<Intent> targets(Intent chooser) {
    Parcelable[] first = chooser.getParcelableArrayExtra(Intent.EXTRA_INITIAL_INTENTS);
    return Stream.concat(
            Stream.ofNullable(first).flatMap(Stream::of),
            Stream.of(chooser.<Parcelable>getParcelableExtra(Intent.EXTRA_INTENT)))
        .filter(Intent.class::isInstance)
        .map(Intent.class::cast)
        .toList();
  }

  /** Asking the provider would run the app's code, so the name has to tell. */
  private static String typeOf(Intent target) {
    if (target.getType() != null || !ContentResolver.SCHEME_CONTENT.equals(target.getScheme())) {
      return target.getType();
    }
    String type = SharedFiles.typeOf(new File(target.getData().getPath()));
    return type.equals(ContentResolver.MIME_TYPE_DEFAULT) ? "*/*" : type;
  }

  @Override
  public boolean isTranslucent() {
    return true;
  }

  @Override
  public Page page() {
    CharSequence title = launch.intent().getCharSequenceExtra(Intent.EXTRA_TITLE);
    Page page =
        new Page(PACKAGE).asDialog().text("android:id/title", Objects.toString(title, "Share"));
    if (choices.isEmpty()) {
      page.text("android:id/empty", "No apps can perform this action.");
    }
    choices.forEach(
        choice ->
            page.button("android:id/text1", choice.label(), () -> launch.forward(choice.intent())));
    return page;
  }
}
