package kea.jvm.link;

import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;

/** Tells which classes of the framework hold state that must die with the app's process. */
final class ProcessState {
  /** These hold only caches of things that no app can change, or handles of native memory. */
  private static final Pattern SHARED =
      Pattern.compile(
          """
          (?!android/|com/android/internal/).*
          | android/(icu|system|util)/.* | android/graphics/(?!drawable/).*
          | android/content/res/(AssetManager|ApkAssets).*
          | android/os/(Parcel|Build|LocaleList)(\\$.*)?
          | android/view/(MotionEvent|KeyEvent|InputEvent) | .*/R(\\$.*)?
          """,
          Pattern.COMMENTS);

  private static final Pattern CONSTANT =
      Pattern.compile("Landroid/os/Parcelable\\$\\w*Creator;|\\[.|Landroid/net/Uri;");

  private ProcessState() {}

  static boolean isKeptIn(ClassNode type) {
    return (type.access & Opcodes.ACC_ENUM) == 0
        && type.fields.stream().anyMatch(ProcessState::mayChange)
        && !SHARED.matcher(type.name).matches();
  }

  private static boolean mayChange(FieldNode field) {
    return (field.access & (Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC)) == Opcodes.ACC_STATIC
        && field.value == null
        && !CONSTANT.matcher(field.desc).matches();
  }
}
