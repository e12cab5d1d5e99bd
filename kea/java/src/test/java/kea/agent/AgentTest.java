package kea.agent;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import kea.tree.Sliders;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** The shipped dex is what the sources give, and links on every level of Android. */
final class AgentTest {
  private static final Path SHIPPED = Path.of("../src/device/android/agent/agent.dex");
  private static final Path FRAMEWORKS = Path.of("target/frameworks");

  /** The ends of the range, and each level at which the agent branches. */
  private static final List<Integer> LEVELS = List.of(AgentBuild.OLDEST_API, 26, 34, 36);

  /** A class that runs only on some levels says so in its name. */
  private static final Pattern BRANCH = Pattern.compile("(Since|Before)([0-9]+)$");

  /** A class with no member is only named. */
  private record Use(String owner, String member) {}

  private static List<Path> files;
  private static final List<ClassNode> CLASSES = new ArrayList<>();

  @BeforeAll
  static void compile(@TempDir Path folder) throws IOException {
    files = AgentBuild.compile(folder);
    for (Path file : files) {
      ClassNode node = new ClassNode();
      new ClassReader(Files.readAllBytes(file)).accept(node, 0);
      CLASSES.add(node);
    }
  }

  @Test
  void theShippedDexIsBuiltFromTheSources(@TempDir Path folder) throws Exception {
    byte[] built = AgentBuild.dex(files, folder);
    if (Boolean.getBoolean("rebuild")) {
      Files.write(SHIPPED, built);
    }
    assertArrayEquals(
        built,
        Files.readAllBytes(SHIPPED),
        "agent.dex is stale; with JDK 17, run `mvn test -Dtest=AgentTest -Drebuild` in kea/java");
  }

  @Test
  void everythingThatItUsesIsThereOnEachLevel() throws IOException {
    for (int level : LEVELS) {
      assertEquals(Set.of(), missing(level, level), "API " + level);
    }
  }

  @Test
  void theBranchForNewerLevelsDoesNotLinkOnTheOldest() throws IOException {
    Set<String> missing = missing(AgentBuild.OLDEST_API, 36);
    assertTrue(missing.contains("android/app/UiAutomation clearCache()Z"), missing.toString());
    assertTrue(missing.contains("android/hardware/input/InputManagerGlobal"), missing.toString());
  }

  @Test
  void eachLevelAtWhichItBranchesIsLinked() {
    for (ClassNode node : CLASSES) {
      Matcher branch = BRANCH.matcher(node.name);
      assertTrue(!branch.find() || LEVELS.contains(Integer.valueOf(branch.group(2))), node.name);
    }
  }

  @Test
  void itHasNoWayToANetworkAProcessAFileOrTheLog() {
    Pattern forbidden =
        Pattern.compile(
            "java/net/.*|java/nio/channels/.*|java/io/(Random|File).*|java/lang/reflect/.*"
                + "|java/lang/(Runtime|Process.*|Class) .*|android/util/S?[Ll]og.*"
                + "|.* executeShellCommand.*");
    List<String> uses =
        CLASSES.stream()
            .flatMap(node -> usesOf(node).stream())
            .map(use -> use.owner() + " " + use.member())
            // This is how javac checks for null.
            .filter(use -> !use.startsWith("java/lang/Object getClass"))
            .toList();
    assertTrue(uses.contains("android/net/LocalServerSocket <init>(Ljava/lang/String;)V"));
    assertEquals(List.of(), uses.stream().filter(forbidden.asMatchPredicate()).toList());
  }

  @Test
  void onlyTheShellAndRootMayConnect() {
    int[] allowed = IntStream.range(-1, 1_100_000).filter(Main::mayConnect).toArray();
    assertArrayEquals(new int[] {0, 2000}, allowed);
  }

  @Test
  void itsActionsAreAndroids() throws IOException {
    ClassNode ids = new ClassNode();
    new ClassReader("android.R$id").accept(ids, ClassReader.SKIP_CODE);
    List<Object> values =
        ids.fields.stream()
            .filter(it -> it.name.matches("accessibilityAction(ImeEnter|SetProgress)"))
            .map(it -> it.value)
            .toList();
    assertEquals(List.of(Typist.IME_ENTER, Sliders.SET_PROGRESS), values);
  }

  /** What the code that runs on {@code runsOn} uses, and the framework of {@code level} lacks. */
  private static Set<String> missing(int level, int runsOn) throws IOException {
    Path jar = level == 34 ? AgentBuild.ownFramework() : FRAMEWORKS.resolve(level + ".jar");
    Set<String> missing = new TreeSet<>();
    try (Framework framework = new Framework(jar, FRAMEWORKS.resolve("23.signature"), CLASSES)) {
      for (ClassNode node : CLASSES.stream().filter(it -> runs(it, runsOn)).toList()) {
        for (Use use : usesOf(node)) {
          if (!framework.hasClass(use.owner())) {
            missing.add(use.owner());
          } else if (!use.member().isEmpty() && !framework.hasMember(use.owner(), use.member())) {
            missing.add(use.owner() + " " + use.member());
          }
        }
      }
    }
    return missing;
  }

  private static boolean runs(ClassNode node, int level) {
    Matcher branch = BRANCH.matcher(node.name);
    return !branch.find()
        || branch.group(1).equals("Since") == level >= Integer.parseInt(branch.group(2));
  }

  private static List<Use> usesOf(ClassNode node) {
    List<Use> uses = new ArrayList<>(List.of(new Use(node.superName, "")));
    node.interfaces.forEach(name -> uses.add(new Use(name, "")));
    for (MethodNode method : node.methods) {
      method.tryCatchBlocks.forEach(it -> uses.add(new Use(it.type, "")));
      for (AbstractInsnNode step : method.instructions) {
        if (step instanceof MethodInsnNode call) {
          uses.add(new Use(call.owner, call.name + call.desc));
        } else if (step instanceof FieldInsnNode field) {
          uses.add(new Use(field.owner, field.name + "#" + field.desc));
        } else if (step instanceof TypeInsnNode type) {
          uses.add(new Use(type.desc, ""));
        } else if (step instanceof InvokeDynamicInsnNode lambda) {
          uses.add(new Use(lambda.bsm.getOwner(), ""));
        }
      }
    }
    uses.removeIf(use -> use.owner() == null || use.owner().startsWith("["));
    return uses;
  }
}
