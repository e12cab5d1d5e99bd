import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlinx.coroutines.BuildersKt;
import maestro.DeviceInfo;
import maestro.Driver;
import maestro.KeyCode;
import maestro.Maestro;
import maestro.Point;
import maestro.TreeNode;
import maestro.device.DeviceOrientation;
import maestro.device.Platform;
import maestro.orchestra.Orchestra;
import maestro.orchestra.util.Env;
import maestro.orchestra.yaml.YamlCommandReader;
import okio.Okio;
import okio.Sink;
import org.w3c.dom.Element;

/**
 * Runs flows on Maestro's own parser and engine, and prints how each ended. The arguments are pairs
 * of a serial and a flow. Maestro's Android driver needs an APK on the device, so adb's stock
 * commands stand in for that alone.
 */
public final class RunFlow {
  private static final long LOOKUP_MS = 3000;
  private static final long OPTIONAL_LOOKUP_MS = 500;

  private final String serial;

  private RunFlow(String serial) {
    this.serial = serial;
  }

  public static void main(String[] arguments) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int at = 0; at < arguments.length; at += 2) {
      RunFlow device = new RunFlow(arguments[at]);
      Path flow = Path.of(arguments[at + 1]);
      threads.add(new Thread(() -> System.out.println(device.serial + " " + device.ending(flow))));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
    System.exit(0);
  }

  private String ending(Path flow) {
    try {
      var variables = Map.of("CLEAR", "true", "SECRET_1", "mine");
      var commands = Env.INSTANCE.withEnv(YamlCommandReader.INSTANCE.readCommands(flow), variables);
      Orchestra orchestra = orchestra();
      Orchestra.FlowResult result =
          BuildersKt.runBlocking(
              EmptyCoroutineContext.INSTANCE, (scope, next) -> orchestra.runFlow(commands, next));
      return result.getSuccess() ? "passed" : "failed";
    } catch (Exception error) {
      return "stopped: " + error.toString().replace('\n', ' ');
    }
  }

  /** Java can ask for Kotlin's default arguments only by their mask. */
  private Orchestra orchestra() throws ReflectiveOperationException {
    Object driver =
        Proxy.newProxyInstance(
            Driver.class.getClassLoader(),
            new Class<?>[] {Driver.class},
            (self, method, values) -> drive(method.getName().split("-")[0], values));
    Constructor<?> withDefaults =
        Arrays.stream(Orchestra.class.getConstructors())
            .filter(Constructor::isSynthetic)
            .findFirst()
            .orElseThrow();
    Object[] values = new Object[withDefaults.getParameterCount()];
    values[0] = new Maestro((Driver) driver);
    values[2] = false;
    values[4] = LOOKUP_MS;
    values[5] = OPTIONAL_LOOKUP_MS;
    values[values.length - 2] = ~0b110001;
    return (Orchestra) withDefaults.newInstance(values);
  }

  private Object drive(String call, Object[] values) throws Exception {
    return switch (call) {
      case "name" -> serial;
      case "deviceInfo" -> new DeviceInfo(Platform.ANDROID, 1080, 2400, 1080, 2400);
      case "capabilities" -> List.of(maestro.Capability.FAST_HIERARCHY);
      case "contentDescriptor", "waitForAppToSettle" -> hierarchy();
      case "waitUntilScreenIsStatic" -> true;
      case "isKeyboardVisible" -> showsKeyboard();
      case "launchApp" ->
          shell("monkey -p " + values[0] + " -c android.intent.category.LAUNCHER 1");
      case "stopApp" -> shell("am force-stop " + values[0]);
      case "clearAppState" -> shell("pm clear " + values[0]);
      case "tap" -> shell("input tap " + at(values[0]));
      case "longPress" -> shell("input swipe " + at(values[0]) + " " + at(values[0]) + " 1000");
      case "inputText" -> shell("input text '" + values[0].toString().replace(" ", "%s") + "'");
      case "eraseText" -> shell("input keyevent" + " 67".repeat((int) values[0]));
      case "backPress", "hideKeyboard" -> shell("input keyevent 4");
      case "pressKey" -> shell("input keyevent KEYCODE_" + ((KeyCode) values[0]).name());
      case "setOrientation" ->
          shell(
              "settings put system accelerometer_rotation 0; settings put system user_rotation "
                  + (values[0] == DeviceOrientation.PORTRAIT ? 0 : 1));
      case "takeScreenshot" -> {
        try (var out = Okio.buffer((Sink) values[0])) {
          out.write(adb("exec-out", "screencap -p"));
        }
        yield null;
      }
      case "setPermissions", "setAndroidChromeDevToolsEnabled" -> null;
      default -> throw new UnsupportedOperationException(call);
    };
  }

  private static String at(Object point) {
    return ((Point) point).getX() + " " + ((Point) point).getY();
  }

  private boolean showsKeyboard() throws IOException {
    return shell("dumpsys input_method").contains("mInputShown=true");
  }

  /** Maestro's own dump has the keyboard's window, which the stock one leaves out. */
  private TreeNode hierarchy() throws Exception {
    byte[] xml = adb("shell", "uiautomator dump /sdcard/d.xml >/dev/null; cat /sdcard/d.xml");
    var parser = DocumentBuilderFactory.newInstance().newDocumentBuilder();
    var dump = parser.parse(new ByteArrayInputStream(xml));
    if (showsKeyboard()) {
      Element keyboard = dump.createElement("node");
      keyboard.setAttribute("resource-id", "android:id/inputArea");
      keyboard.setAttribute("bounds", "[0,2390][1080,2400]");
      dump.getDocumentElement().appendChild(keyboard);
    }
    return tree(dump.getDocumentElement());
  }

  private static TreeNode tree(Element node) {
    Map<String, String> attributes = new HashMap<>();
    for (int at = 0; at < node.getAttributes().getLength(); at++) {
      var attribute = node.getAttributes().item(at);
      String name = attribute.getNodeName().replace("content-desc", "accessibilityText");
      attributes.put(name.equals("hint") ? "hintText" : name, attribute.getNodeValue());
    }
    List<TreeNode> children = new ArrayList<>();
    for (var child = node.getFirstChild(); child != null; child = child.getNextSibling()) {
      if (child instanceof Element element) {
        children.add(tree(element));
      }
    }
    var is =
        List.of("clickable", "enabled", "focused", "checked", "selected").stream()
            .map(flag -> "true".equals(attributes.get(flag)))
            .toList();
    return new TreeNode(
        attributes, children, is.get(0), is.get(1), is.get(2), is.get(3), is.get(4));
  }

  private String shell(String command) throws IOException {
    return new String(adb("shell", command), java.nio.charset.StandardCharsets.UTF_8);
  }

  private byte[] adb(String service, String command) throws IOException {
    Process adb = new ProcessBuilder("adb", "-s", serial, service, command).start();
    adb.getOutputStream().close();
    return adb.getInputStream().readAllBytes();
  }
}
