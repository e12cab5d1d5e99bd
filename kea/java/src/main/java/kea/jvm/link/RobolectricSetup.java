package kea.jvm.link;

import java.util.Map;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.annotation.LooperMode;
import org.robolectric.annotation.ResourcesMode;
import org.robolectric.annotation.SQLiteMode;
import org.robolectric.config.ConfigurationRegistry;
import org.robolectric.interceptors.AndroidInterceptors;
import org.robolectric.internal.bytecode.Interceptors;
import org.robolectric.internal.bytecode.InvokeDynamicSupport;
import org.robolectric.internal.bytecode.RobolectricInternals;
import org.robolectric.util.ReflectionHelpers;

/** What Robolectric's own runner would have set, for linking and for running alike. */
public final class RobolectricSetup {
  /** The lowest level that has a direct accessibility connection. */
  public static final int SDK = 34;

  private RobolectricSetup() {}

  public static void apply() {
    ReflectionHelpers.setStaticField(RuntimeEnvironment.class, "apiLevel", SDK);
    ConfigurationRegistry.instance =
        new ConfigurationRegistry(
            Map.of(
                GraphicsMode.Mode.class, GraphicsMode.Mode.NATIVE,
                SQLiteMode.Mode.class, SQLiteMode.Mode.NATIVE,
                ResourcesMode.Mode.class, ResourcesMode.Mode.BINARY,
                LooperMode.Mode.class, LooperMode.Mode.PAUSED));
    ReflectionHelpers.setStaticField(
        RobolectricInternals.class, "classLoader", RobolectricSetup.class.getClassLoader());
    ReflectionHelpers.setStaticField(
        InvokeDynamicSupport.class, "INTERCEPTORS", new Interceptors(AndroidInterceptors.all()));
  }
}
