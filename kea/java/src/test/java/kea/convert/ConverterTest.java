package kea.convert;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import kea.fixture.Language;
import kea.fixture.Platform;
import kea.jvm.runtime.FixtureApp;
import kea.jvm.runtime.Unsupported;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

class ConverterTest {
  private static final String OBJECT = "java/lang/Object";

  @TempDir Path scratch;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "arithmetic",
        "arrays",
        "branches",
        "exceptions",
        "interfaces",
        "nesting",
        "reflection",
        "lines"
      })
  void convertedCodeAnswersAsTheOriginalDoes(String method) throws Exception {
    try (FixtureApp app = new FixtureApp(1)) {
      assertEquals(Language.class.getMethod(method).invoke(null), app.call(Language.class, method));
    }
  }

  @Test
  void anAbsentClassHarmsOnlyCodeThatUsesIt() throws Exception {
    try (FixtureApp app = new FixtureApp(1)) {
      assertEquals("not a number", app.call(Platform.class, "passesDroppedHandler"));
    }
  }

  @Test
  void anInlinedConstructorStillMakesTheSubclass() throws Exception {
    byte[] sub =
        classThatRuns(
            "Sub",
            code -> {
              code.visitTypeInsn(Opcodes.NEW, "Sub");
              code.visitInsn(Opcodes.DUP);
              code.visitMethodInsn(Opcodes.INVOKESPECIAL, OBJECT, "<init>", "()V", false);
            });
    try (FixtureApp app = convert(Map.of("classes.dex", dex(sub)))) {
      assertEquals("Sub", app.call("Sub", "run").getClass().getName());
    }
  }

  @Test
  void everyDexFileIsReadAndTheFirstOfTwinsWins() throws Exception {
    Map<String, byte[]> files =
        Map.of(
            "classes.dex", dex(answering("A", "first")),
            "classes2.dex", dex(answering("A", "second"), answering("B", "second")));
    try (FixtureApp app = convert(files)) {
      assertEquals("first", app.call("A", "run"));
      assertEquals("second", app.call("B", "run"));
    }
  }

  @Test
  void aMethodTooLargeIsUnsupportedOnlyWhenCalled() throws Exception {
    byte[] large =
        classThatRuns(
            "Large",
            code -> {
              // This fits, until each calendar is also set to the virtual time.
              for (int i = 0; i < 5000; i++) {
                code.visitTypeInsn(Opcodes.NEW, "java/util/GregorianCalendar");
                code.visitMethodInsn(
                    Opcodes.INVOKESPECIAL, "java/util/GregorianCalendar", "<init>", "()V", false);
                code.visitMethodInsn(
                    Opcodes.INVOKESTATIC, "java/lang/Thread", "yield", "()V", false);
              }
              code.visitInsn(Opcodes.ACONST_NULL);
            });
    try (FixtureApp app = convert(Map.of("classes.dex", dex(large, answering("A", "fine"))))) {
      assertEquals("fine", app.call("A", "run"));
      assertEquals(
          "the method Large.run, which is too large for a JVM",
          assertInstanceOf(Unsupported.class, app.call("Large", "run")).getMessage());
    }
  }

  @Test
  void anApkThatIsBrokenIsRefusedWithTheReason() throws Exception {
    byte[] dex = dex(answering("A", "fine"));
    assertRefused("no classes.dex", apk(Map.of("note.txt", dex)));
    assertRefused("damaged", apk(Map.of("classes.dex", Arrays.copyOf(dex, dex.length / 2))));
    assertRefused(
        "unpacks", apk(Map.of("classes.dex", new byte[(ApkCode.MOST_MEGABYTES << 20) + 1])));
    Path whole = apk(Map.of("classes.dex", dex));
    assertRefused("truncated", Files.write(whole, Arrays.copyOf(Files.readAllBytes(whole), 100)));
  }

  private static void assertRefused(String reason, Path apk) {
    Path jar = FixtureApp.jarOf(apk);
    String given = assertThrows(Refusal.class, () -> Converter.convert(apk, jar)).getMessage();
    assertTrue(given.contains(reason), given);
    assertFalse(Files.exists(jar));
  }

  private FixtureApp convert(Map<String, byte[]> files) throws Exception {
    Path apk = apk(files);
    Converter.convert(apk, FixtureApp.jarOf(apk));
    return new FixtureApp(apk, 1);
  }

  private Path apk(Map<String, byte[]> files) throws Exception {
    return TestApks.zip(scratch.resolve("app.apk"), files);
  }

  private byte[] dex(byte[]... classes) throws Exception {
    return TestApks.dex(List.of(classes), scratch);
  }

  private static byte[] answering(String name, String answer) {
    return classThatRuns(name, code -> code.visitLdcInsn(answer));
  }

  private static byte[] classThatRuns(String name, Consumer<MethodVisitor> pushAnswer) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(Opcodes.V1_6, Opcodes.ACC_PUBLIC, name, null, OBJECT, null);
    int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;
    MethodVisitor code = writer.visitMethod(access, "run", "()L" + OBJECT + ";", null, null);
    pushAnswer.accept(code);
    code.visitInsn(Opcodes.ARETURN);
    code.visitMaxs(0, 0);
    return writer.toByteArray();
  }
}
