package kea.jvm.link;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.robolectric.android.AndroidSdkShadowMatcher;
import org.robolectric.annotation.RealObject;
import org.robolectric.annotation.ReflectorObject;
import org.robolectric.internal.ShadowProvider;
import org.robolectric.internal.bytecode.Interceptors;
import org.robolectric.internal.bytecode.ShadowInfo;
import org.robolectric.internal.bytecode.ShadowMap;
import org.robolectric.internal.bytecode.ShadowWrangler;
import org.robolectric.sandbox.ShadowMatcher;

/**
 * The few shadows of Robolectric that kea uses, bound by plain calls. They stand in for native code
 * that the framework needs. The others would replace behaviour that apps must meet as it is.
 */
final class Shadows {
  static final String DATA = "__robo_data__";
  private static final Pattern USED =
      Pattern.compile(
          """
          android/graphics/(?!drawable/(?!\\w*(Vector|AnimatedImage))|BLAST|SurfaceTexture).*
          | android/content/res/(ApkAssets|AssetManager|StringBlock|XmlBlock).*
          | android/database/(CursorWindow|sqlite/SQLiteConnection)
          | android/os/(Parcel|ParcelFileDescriptor|SystemProperties|SharedMemory|FileUtils)
          | android/text/(AndroidBidi|Hyphenator|MeasuredParagraph|PrecomputedText|StaticLayout)
          | android/view/(MotionEvent|KeyEvent|KeyCharacterMap|VelocityTracker|Surface)
          | android/media/(ImageReader.*|PublicFormatUtils)
          | android/animation/PropertyValuesHolder | android/opengl/Matrix
          | android/system/OsConstants | android/util/PathParser
          | com/android/(i18n/.*|internal/util/VirtualRefBasePtr|internal/content/om/.*)
          | dalvik/system/VMRuntime | libcore/.*
          """,
          Pattern.COMMENTS);

  private final ShadowMatcher matcher = new AndroidSdkShadowMatcher(RobolectricSetup.SDK);
  private final ShadowProvider provider = new org.robolectric.Shadows();
  private final ShadowMap map = ShadowMap.createFromShadowProviders(List.of(provider));
  private final Set<String> shadowed =
      Stream.concat(
              provider.getShadows().stream().map(Map.Entry::getKey),
              provider.getShadowPickerMap().keySet().stream())
          .map(name -> name.replace('$', '.'))
          .collect(Collectors.toSet());
  private final Picker picker = new Picker();

  private final class Picker extends ShadowWrangler {
    Picker() {
      super(map, matcher, new Interceptors(List.of()), List.of());
    }

    Method pick(Class<?> type, String name, Class<?>[] parameters) {
      return pickShadowMethod(type, name, parameters);
    }
  }

  private static Class<?> load(String internalName) {
    try {
      return Class.forName(internalName.replace('/', '.'), false, Shadows.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  private ShadowInfo info(String type) {
    boolean isListed = shadowed.contains(type.replace('/', '.').replace('$', '.'));
    return isListed && USED.matcher(type).matches() ? map.getShadowInfo(load(type), matcher) : null;
  }

  boolean has(String type) {
    return info(type) != null;
  }

  /** Writes a call of the shadow of a method into {@code body}, if it has one. */
  boolean writeCall(String type, String name, MethodNode body) {
    Class<?>[] parameters =
        MethodType.fromMethodDescriptorString(body.desc, Shadows.class.getClassLoader())
            .parameterArray();
    Method shadow = picker.pick(load(type), name, parameters);
    if (shadow == null) {
      return false;
    }
    String owner = Type.getInternalName(shadow.getDeclaringClass());
    boolean isStatic = Modifier.isStatic(shadow.getModifiers());
    if (!isStatic) {
      body.visitVarInsn(Opcodes.ALOAD, 0);
      body.visitFieldInsn(Opcodes.GETFIELD, type, DATA, "Ljava/lang/Object;");
      body.visitTypeInsn(Opcodes.CHECKCAST, owner);
    }
    Bytecode.load(body, Bytecode.isStatic(body) ? 0 : 1, Type.getArgumentTypes(body.desc));
    String descriptor = Type.getMethodDescriptor(shadow);
    body.visitMethodInsn(
        isStatic ? Opcodes.INVOKESTATIC : Opcodes.INVOKEVIRTUAL,
        owner,
        callableName(owner, shadow.getName()),
        descriptor,
        false);
    Bytecode.returnResultOf(body, descriptor);
    return true;
  }

  /** Writes code that gives a new object its shadow, once. */
  void writeCreation(String type, MethodNode body) {
    Class<?> shadow = load(info(type).shadowClassName);
    String name = Type.getInternalName(shadow);
    Label done = new Label();
    body.visitVarInsn(Opcodes.ALOAD, 0);
    body.visitFieldInsn(Opcodes.GETFIELD, type, DATA, "Ljava/lang/Object;");
    body.visitJumpInsn(Opcodes.IFNONNULL, done);
    body.visitVarInsn(Opcodes.ALOAD, 0);
    body.visitTypeInsn(Opcodes.NEW, name);
    body.visitInsn(Opcodes.DUP);
    body.visitMethodInsn(Opcodes.INVOKESPECIAL, name, "<init>", "()V", false);
    for (Class<?> level = shadow; level != null; level = level.getSuperclass()) {
      for (Field field : level.getDeclaredFields()) {
        writeInjection(field, body);
      }
    }
    body.visitFieldInsn(Opcodes.PUTFIELD, type, DATA, "Ljava/lang/Object;");
    // Each class of a hierarchy has a field of its own, and a shadowed parent reads that one.
    for (Class<?> parent = load(type).getSuperclass();
        parent != null;
        parent = parent.getSuperclass()) {
      if (has(Type.getInternalName(parent))) {
        body.visitVarInsn(Opcodes.ALOAD, 0);
        body.visitInsn(Opcodes.DUP);
        body.visitFieldInsn(Opcodes.GETFIELD, type, DATA, "Ljava/lang/Object;");
        body.visitFieldInsn(
            Opcodes.PUTFIELD, Type.getInternalName(parent), DATA, "Ljava/lang/Object;");
      }
    }
    body.visitLabel(done);
    body.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
    body.visitInsn(Opcodes.RETURN);
  }

  private static void writeInjection(Field field, MethodNode body) {
    boolean isReflector = field.isAnnotationPresent(ReflectorObject.class);
    if (!isReflector && !field.isAnnotationPresent(RealObject.class)) {
      return;
    }
    Type type = Type.getType(field.getType());
    body.visitInsn(Opcodes.DUP);
    if (isReflector) {
      body.visitLdcInsn(type);
      body.visitVarInsn(Opcodes.ALOAD, 0);
      body.visitMethodInsn(
          Opcodes.INVOKESTATIC,
          "org/robolectric/util/reflector/Reflector",
          "reflector",
          "(Ljava/lang/Class;Ljava/lang/Object;)Ljava/lang/Object;",
          false);
    } else {
      body.visitVarInsn(Opcodes.ALOAD, 0);
    }
    body.visitTypeInsn(Opcodes.CHECKCAST, type.getInternalName());
    body.visitFieldInsn(
        Opcodes.PUTFIELD,
        Type.getInternalName(field.getDeclaringClass()),
        field.getName(),
        type.getDescriptor());
  }

  /** Lets the framework call into one of Robolectric's own classes. */
  static void open(ClassNode shadow) {
    shadow.access = Bytecode.asPublic(shadow.access);
    shadow.fields.forEach(field -> field.access = Bytecode.asPublic(field.access));
    for (MethodNode method : shadow.methods) {
      if ((method.access & Opcodes.ACC_PROTECTED) != 0) {
        method.access = Bytecode.asPublic(method.access);
      }
      method.name = callableName(shadow.name, method.name);
      for (AbstractInsnNode step : method.instructions) {
        if (step instanceof MethodInsnNode call) {
          call.name = callableName(call.owner, call.name);
        }
      }
    }
  }

  /** A shadow of a constructor must not override the one of its parent. */
  private static String callableName(String owner, String method) {
    return method.equals(Bytecode.CONSTRUCTOR) ? Bytecode.movedName(owner, "construct") : method;
  }
}
