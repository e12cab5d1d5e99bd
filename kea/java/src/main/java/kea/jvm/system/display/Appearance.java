package kea.jvm.system.display;

import java.util.Locale;

/** The settings of the user's that every app is drawn by. */
public record Appearance(boolean isDark, Locale locale, float fontScale) {
  public static final Appearance USUAL = new Appearance(false, Locale.US, 1);

  public Appearance withDark(boolean dark) {
    return new Appearance(dark, locale, fontScale);
  }

  public Appearance withLocale(Locale other) {
    return new Appearance(isDark, other, fontScale);
  }

  public Appearance withFontScale(float scale) {
    return new Appearance(isDark, locale, scale);
  }
}
