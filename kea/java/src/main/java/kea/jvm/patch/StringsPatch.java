package kea.jvm.patch;

import android.app.ActivityThread;
import android.content.res.StringBlock;
import kea.jvm.link.Original;
import kea.jvm.link.Patch;
import kea.jvm.process.Hidden;

/** Styling a string takes an application, and the model reads the manifest with none. */
@Patch("android.content.res.StringBlock")
final class StringsPatch {
  private StringsPatch() {}

  public static CharSequence getSequence(StringBlock block, int index) {
    if (ActivityThread.currentApplication() != null) {
      return styled(block, index);
    }
    long strings = Hidden.<Long>get(StringBlock.class, block, "mNative");
    return (String) Hidden.call(StringBlock.class, null, "nativeGetString", strings, index);
  }

  @Original("getSequence")
  private static native CharSequence styled(StringBlock block, int index);
}
