package kea.tree;

import android.graphics.Rect;
import java.util.ArrayList;
import java.util.List;

/** One node of a screen, as plain data. */
public final class Widget {
  public String className = "";
  public String id = "";
  public String text = "";
  public String description = "";
  public String hint = "";
  public final Rect bounds = new Rect();

  /** A slider's least, greatest and current values, or null. */
  public float[] range;

  public final List<String> flags = new ArrayList<>();
  public final List<Widget> children = new ArrayList<>();

  public void flag(String name, boolean isSet) {
    if (isSet) {
      flags.add(name);
    }
  }
}
