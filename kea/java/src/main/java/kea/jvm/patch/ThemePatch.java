package kea.jvm.patch;

import kea.jvm.link.Patch;
import org.robolectric.res.android.CppAssetManager2;
import org.robolectric.res.android.Registries;

/** An activity that handles a turn by itself moves its theme, which Robolectric does not do. */
@Patch("android.content.res.AssetManager")
final class ThemePatch {
  private ThemePatch() {}

  public static void nativeThemeRebase(
      long assets, long handle, int[] styles, boolean[] areForced, int count) {
    CppAssetManager2.Theme theme =
        new CppAssetManager2.Theme(
            Registries.NATIVE_ASSET_MANAGER_REGISTRY.getNativeObject(assets));
    for (int i = 0; i < count; i++) {
      theme.ApplyStyle(styles[i], areForced[i]);
    }
    Registries.NATIVE_THEME9_REGISTRY.update(handle, theme);
  }
}
