package io.belfry.benchmarks.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Sends every reading of the wall clock, by Belfry or a library, to {@link Substitutes}. The
 * monotonic clock stays right, as in a real step, and so do the log's timestamps.
 */
public final class NodeAgent implements ClassFileTransformer {
  static final String CLOCK_FILE = "harness.clock";

  private static final String UNFENCED = "unfenced";
  private static final String SUBSTITUTES = "io/belfry/benchmarks/agent/Substitutes";
  private static final String TRANSACTIONS =
      "org/apache/kafka/clients/producer/internals/TransactionManager";
  private static final List<String> LEFT_ALONE =
      List.of("io/belfry/benchmarks/agent/", "org/objectweb/", "ch/qos/logback/");
  private static final Set<String> CLOCK_READINGS =
      Set.of(
          "java/lang/System.currentTimeMillis()J",
          "java/time/Instant.now()Ljava/time/Instant;",
          "java/time/Clock.systemUTC()Ljava/time/Clock;");

  private final boolean fenced;

  private NodeAgent(boolean fenced) {
    this.fenced = fenced;
  }

  /** The flags for a JVM that has this class on its class path. Writes a jar beside the file. */
  public static List<String> flags(Path clockFile, boolean fenced) throws IOException {
    Path jar = clockFile.resolveSibling("agent.jar");
    if (!Files.exists(jar)) {
      var manifest = new Manifest();
      manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
      manifest.getMainAttributes().putValue("Premain-Class", NodeAgent.class.getName());
      new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    }
    return List.of(
        "-javaagent:" + jar + (fenced ? "" : "=" + UNFENCED), "-D" + CLOCK_FILE + "=" + clockFile);
  }

  public static void premain(@Nullable String option, Instrumentation instrumentation) {
    instrumentation.addTransformer(new NodeAgent(!UNFENCED.equals(option)));
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      ProtectionDomain domain,
      byte[] bytes) {
    if (name == null || !ClassLoader.getSystemClassLoader().equals(loader)) {
      return null;
    }
    for (String prefix : LEFT_ALONE) {
      if (name.startsWith(prefix)) {
        return null;
      }
    }
    boolean unfence = !fenced && name.equals(TRANSACTIONS);
    String text = new String(bytes, ISO_8859_1);
    if (!unfence && !text.contains("currentTimeMillis") && !text.contains("java/time/")) {
      return null;
    }
    var reader = new ClassReader(bytes);
    var writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String method, String type, String signature, String[] exceptions) {
            var next = super.visitMethod(access, method, type, signature, exceptions);
            return new Rewriter(next, unfence && method.equals("<init>"));
          }
        },
        0);
    return writer.toByteArray();
  }

  private static final class Rewriter extends MethodVisitor {
    /** The transactional id is the second parameter of TransactionManager's constructor. */
    private static final int TRANSACTIONAL_ID = 2;

    private final boolean unfence;

    Rewriter(MethodVisitor next, boolean unfence) {
      super(Opcodes.ASM9, next);
      this.unfence = unfence;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      if (unfence) {
        String type = "(Ljava/lang/String;)Ljava/lang/String;";
        super.visitVarInsn(Opcodes.ALOAD, TRANSACTIONAL_ID);
        super.visitMethodInsn(Opcodes.INVOKESTATIC, SUBSTITUTES, "unshared", type, false);
        super.visitVarInsn(Opcodes.ASTORE, TRANSACTIONAL_ID);
      }
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String type, boolean isInterface) {
      String callee = readsClock(owner, name, type) ? SUBSTITUTES : owner;
      super.visitMethodInsn(opcode, callee, name, type, isInterface);
    }

    /** Covers method references, such as {@code System::currentTimeMillis}. */
    @Override
    public void visitInvokeDynamicInsn(
        String name, String type, Handle bootstrap, Object... arguments) {
      for (int i = 0; i < arguments.length; i++) {
        if (arguments[i] instanceof Handle to
            && readsClock(to.getOwner(), to.getName(), to.getDesc())) {
          arguments[i] = new Handle(to.getTag(), SUBSTITUTES, to.getName(), to.getDesc(), false);
        }
      }
      super.visitInvokeDynamicInsn(name, type, bootstrap, arguments);
    }

    private static boolean readsClock(String owner, String name, String type) {
      return owner.startsWith("java/") && CLOCK_READINGS.contains(owner + "." + name + type);
    }
  }
}
