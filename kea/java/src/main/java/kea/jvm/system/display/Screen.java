package kea.jvm.system.display;

import android.app.WindowConfiguration;
import android.content.res.Configuration;
import android.graphics.Rect;
import android.os.LocaleList;
import android.view.Display;
import android.view.DisplayInfo;
import android.view.InsetsSource;
import android.view.InsetsState;
import android.view.Surface;
import android.view.WindowInsets;

/** The display as it is turned now: with a status bar and a gesture bar. */
public final class Screen {
  /** Half a phone's rate. No one watches, and a slow phone drops frames too. */
  public static final int FRAME_MILLIS = 32;

  private static final String[] SIZE =
      System.getProperty("kea.display", "1080x2400@420").split("[x@]", -1);
  private static final int SHORT_SIDE = Integer.parseInt(SIZE[0]);
  private static final int LONG_SIDE = Integer.parseInt(SIZE[1]);
  private static final int DPI = Integer.parseInt(SIZE[2]);
  private static final int BAR_HEIGHT = 24 * DPI / 160;

  private boolean isLandscape;
  private volatile Appearance appearance = Appearance.USUAL;
  private int sequence = 1;

  public Appearance appearance() {
    return appearance;
  }

  public void setAppearance(Appearance next) {
    appearance = next;
    sequence++;
  }

  public boolean isLandscape() {
    return isLandscape;
  }

  public void turn(boolean toLandscape) {
    isLandscape = toLandscape;
    sequence++;
  }

  public int rotation() {
    return isLandscape ? Surface.ROTATION_90 : Surface.ROTATION_0;
  }

  public Rect bounds() {
    return isLandscape
        ? new Rect(0, 0, LONG_SIDE, SHORT_SIDE)
        : new Rect(0, 0, SHORT_SIDE, LONG_SIDE);
  }

  /** The part that the bars leave free. */
  public Rect content() {
    Rect content = bounds();
    content.inset(0, BAR_HEIGHT);
    return content;
  }

  public InsetsState insets() {
    Rect all = bounds();
    InsetsState state = new InsetsState();
    state.setDisplayFrame(all);
    addBar(state, WindowInsets.Type.statusBars(), 0);
    addBar(state, WindowInsets.Type.navigationBars(), all.bottom - BAR_HEIGHT);
    return state;
  }

  private void addBar(InsetsState state, int type, int top) {
    InsetsSource bar = new InsetsSource(InsetsSource.createId(null, 0, type), type);
    state.addSource(bar.setFrame(0, top, bounds().right, top + BAR_HEIGHT).setVisible(true));
  }

  /** The part of the configuration that each activity has a copy of. */
  public Configuration override() {
    Configuration config = new Configuration();
    config.unset();
    config.seq = sequence;
    config.densityDpi = DPI;
    config.orientation =
        isLandscape ? Configuration.ORIENTATION_LANDSCAPE : Configuration.ORIENTATION_PORTRAIT;
    config.screenWidthDp = dp(content().width());
    config.screenHeightDp = dp(content().height());
    config.smallestScreenWidthDp = dp(SHORT_SIDE);
    int roomiest = Configuration.resetScreenLayout(Configuration.SCREENLAYOUT_ROUND_NO);
    config.screenLayout = Configuration.reduceScreenLayout(roomiest, dp(LONG_SIDE), dp(SHORT_SIDE));
    WindowConfiguration window = config.windowConfiguration;
    window.setBounds(bounds());
    window.setMaxBounds(bounds());
    window.setAppBounds(content());
    window.setRotation(rotation());
    window.setDisplayRotation(rotation());
    window.setWindowingMode(WindowConfiguration.WINDOWING_MODE_FULLSCREEN);
    return config;
  }

  public Configuration configuration() {
    Configuration config = override();
    config.fontScale = appearance.fontScale();
    config.fontWeightAdjustment = 0;
    config.setLocales(new LocaleList(appearance.locale()));
    config.uiMode =
        Configuration.UI_MODE_TYPE_NORMAL
            | (appearance.isDark()
                ? Configuration.UI_MODE_NIGHT_YES
                : Configuration.UI_MODE_NIGHT_NO);
    config.touchscreen = Configuration.TOUCHSCREEN_FINGER;
    config.keyboard = Configuration.KEYBOARD_NOKEYS;
    config.keyboardHidden = Configuration.KEYBOARDHIDDEN_NO;
    config.hardKeyboardHidden = Configuration.HARDKEYBOARDHIDDEN_YES;
    config.navigation = Configuration.NAVIGATION_NONAV;
    config.navigationHidden = Configuration.NAVIGATIONHIDDEN_YES;
    return config;
  }

  DisplayInfo info() {
    DisplayInfo info = new DisplayInfo();
    info.name = "Built-in Screen";
    info.uniqueId = "local:0";
    info.type = Display.TYPE_INTERNAL;
    info.state = Display.STATE_ON;
    info.rotation = rotation();
    info.logicalWidth = bounds().width();
    info.logicalHeight = bounds().height();
    info.appWidth = content().width();
    info.appHeight = content().height();
    info.smallestNominalAppWidth = SHORT_SIDE;
    info.smallestNominalAppHeight = SHORT_SIDE - 2 * BAR_HEIGHT;
    info.largestNominalAppWidth = LONG_SIDE;
    info.largestNominalAppHeight = LONG_SIDE - 2 * BAR_HEIGHT;
    info.logicalDensityDpi = DPI;
    info.physicalXDpi = DPI;
    info.physicalYDpi = DPI;
    info.renderFrameRate = 1000f / FRAME_MILLIS;
    info.supportedModes =
        new Display.Mode[] {new Display.Mode(0, SHORT_SIDE, LONG_SIDE, info.renderFrameRate)};
    info.supportedColorModes = new int[] {Display.COLOR_MODE_DEFAULT};
    return info;
  }

  private static int dp(int pixels) {
    return Math.round(pixels * 160f / DPI);
  }
}
