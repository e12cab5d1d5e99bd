package kea.jvm.process;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Optional;
import kea.jvm.record.MadeUp;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BlameTest {
  private static final StackTraceElement APP = frame("apk", null, "org.example.Main");
  private static final StackTraceElement JDK = frame(null, "java.base", "java.util.Objects");
  private static final StackTraceElement ANDROID = frame("app", null, "android.view.View");
  private static final StackTraceElement MODEL = frame("app", null, "kea.jvm.system.Model");
  private static final StackTraceElement PATCH = frame("app", null, "kea.jvm.patch.Patch");
  private static final StackTraceElement COPY = frame("app", null, "kea.jvm.binder.Parcels");
  private static final StackTraceElement SHADOW = frame("app", null, "org.robolectric.shadows.S");

  private static StackTraceElement frame(String loader, String module, String type) {
    return new StackTraceElement(loader, module, null, type, "run", "File.java", 1);
  }

  private static <T extends Throwable> T thrown(T error, StackTraceElement... frames) {
    error.setStackTrace(frames);
    return error;
  }

  private static void assertApps(Throwable error) {
    assertEquals(Optional.empty(), Blame.need(error));
  }

  private static void assertOurs(Throwable error) {
    assertTrue(Blame.need(error).isPresent(), error::toString);
  }

  @AfterEach
  void forget() {
    MadeUp.endTurn();
    MadeUp.endProcess();
  }

  @Test
  void whatTheAppOrAndroidThrowsIsTheApps() {
    assertApps(thrown(new IllegalStateException(), APP, ANDROID, MODEL));
    assertApps(thrown(new NullPointerException(), JDK, ANDROID, PATCH, APP));
    assertApps(thrown(new RuntimeException(), ANDROID, COPY, MODEL, APP));
    assertApps(Blame.onApp(thrown(new SecurityException(), MODEL, ANDROID, APP)));
    assertApps(new ExceptionInInitializerError(thrown(new ArithmeticException(), APP)));
    assertApps(thrown(new ClassNotFoundException("org.example.Gone"), JDK, ANDROID, APP));
  }

  @Test
  void whatTheModelOrTheJvmThrowsIsOurs() {
    assertOurs(thrown(new NullPointerException(), JDK, SHADOW, APP));
    assertOurs(thrown(new IllegalArgumentException(), ANDROID, MODEL, APP));
    assertOurs(new RuntimeException(thrown(new NoSuchMethodError("gone"), APP)));
    assertOurs(thrown(new ClassNotFoundException("android.net.http.Gone"), JDK, APP));
    assertOurs(thrown(new OutOfMemoryError(), APP));
  }

  @Test
  void aMadeUpAnswerExcusesItsOwnTurnAndItsNull() {
    MadeUp.nullAnswer("IService.get", BlameTest.class);
    assertOurs(thrown(new ArithmeticException(), APP));
    MadeUp.endTurn();
    assertApps(thrown(new ArithmeticException(), APP));
    String onNull = "Cannot invoke \"kea.jvm.process.BlameTest.run()\"";
    assertOurs(thrown(new NullPointerException(onNull), APP));
  }
}
