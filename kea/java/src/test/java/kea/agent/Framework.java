package kea.agent;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.codehaus.mojo.animal_sniffer.Clazz;
import org.codehaus.mojo.animal_sniffer.SignatureChecker;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** The classes that the agent finds on a device of one API level, with its own. */
final class Framework implements AutoCloseable {
  private record Shape(List<String> parents, Set<String> members) {}

  private static final int REACHABLE = Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED;

  private final ZipFile jar;
  private final Map<String, Clazz> javaLibrary;
  private final Map<String, Shape> shapes = new HashMap<>();

  /** The jars lack {@code java.*}, so that is taken as API 23 had it. */
  Framework(Path jar, Path javaSignatures, List<ClassNode> own) throws IOException {
    this.jar = new ZipFile(jar.toFile());
    try (InputStream in = Files.newInputStream(javaSignatures)) {
      javaLibrary = SignatureChecker.loadClasses(in);
    }
    own.forEach(node -> shapes.put(node.name, shapeOf(node, true)));
  }

  boolean hasClass(String name) throws IOException {
    return shape(name) != null;
  }

  /** A method is written {@code name(I)V}, and a field {@code name#I}. */
  boolean hasMember(String owner, String member) throws IOException {
    Shape shape = shape(owner);
    if (shape == null) {
      return false;
    }
    boolean has = shape.members().contains(member);
    for (String parent : shape.parents()) {
      has |= !member.startsWith("<init>") && hasMember(parent, member);
    }
    return has;
  }

  private Shape shape(String name) throws IOException {
    if (!shapes.containsKey(name)) {
      shapes.put(name, name.startsWith("java/") ? ofJava(name) : ofAndroid(name));
    }
    return shapes.get(name);
  }

  private Shape ofJava(String name) {
    Clazz found = javaLibrary.get(name);
    if (found == null) {
      return null;
    }
    List<String> interfaces = List.of(found.getSuperInterfaces());
    return new Shape(parents(found.getSuperClass(), interfaces), found.getSignatures());
  }

  private Shape ofAndroid(String name) throws IOException {
    ZipEntry entry = jar.getEntry(name + ".class");
    if (entry == null) {
      return null;
    }
    ClassNode node = new ClassNode();
    new ClassReader(jar.getInputStream(entry)).accept(node, ClassReader.SKIP_CODE);
    return (node.access & Opcodes.ACC_PUBLIC) == 0 ? null : shapeOf(node, false);
  }

  private static Shape shapeOf(ClassNode node, boolean isOwn) {
    Stream<String> methods =
        node.methods.stream()
            .filter(it -> isOwn || (it.access & REACHABLE) != 0)
            .map(it -> it.name + it.desc);
    Stream<String> fields =
        node.fields.stream()
            .filter(it -> isOwn || (it.access & REACHABLE) != 0)
            .map(it -> it.name + "#" + it.desc);
    Set<String> members = Stream.concat(methods, fields).collect(Collectors.toSet());
    return new Shape(parents(node.superName, node.interfaces), members);
  }

  private static List<String> parents(String superclass, List<String> interfaces) {
    List<String> parents = new ArrayList<>(interfaces);
    if (superclass != null) {
      parents.add(superclass);
    }
    return parents;
  }

  @Override
  public void close() throws IOException {
    jar.close();
  }
}
