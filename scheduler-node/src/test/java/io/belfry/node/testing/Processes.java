package io.belfry.node.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * Starts processes, and kills those that are left when it is closed or this JVM exits. Each runs in
 * a {@link Scratch} folder of its own, which also takes its output.
 */
public final class Processes implements AutoCloseable {
  private static final Path JAR = Path.of("target", "belfry.jar").toAbsolutePath();

  /** Starts quickly, and leaves room for several on a small machine. */
  private static final List<String> JAVA =
      List.of(
          Path.of(System.getProperty("java.home"), "bin", "java").toString(),
          "-Xmx384m",
          "-XX:+UseSerialGC",
          "-XX:TieredStopAtLevel=1",
          "-XX:-UsePerfData",
          "-XX:+ExitOnOutOfMemoryError");

  /** Loading classes is most of a start, and the tests start hundreds of processes. */
  private static final Supplier<Path> CLASS_DATA = Suppliers.memoize(Processes::makeClassData);

  private final List<ChildProcess> children = new CopyOnWriteArrayList<>();
  private final Thread reaper = new Thread(this::killAll);

  public Processes() {
    Runtime.getRuntime().addShutdownHook(reaper);
  }

  /** Runs the packaged jar, as in {@code belfry("dev", "--port", port)}. Does not wait. */
  public ChildProcess belfry(Object... arguments) {
    assertThat(JAR).as("the jar that `mvn package` builds").isRegularFile();
    return belfryWith("-XX:SharedArchiveFile=" + CLASS_DATA.get(), arguments);
  }

  /** Runs the main method of a class on the tests' class path. Does not wait. */
  public ChildProcess main(Class<?> main, Object... arguments) {
    return mainWithout(List.of(), main, arguments);
  }

  /** As {@link #main}, without the jars whose names start with any of these. */
  public ChildProcess mainWithout(List<String> jars, Class<?> main, Object... arguments) {
    var path =
        new ArrayList<>(
            List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1)));
    for (String jar : jars) {
      assertThat(path.removeIf(entry -> new File(entry).getName().startsWith(jar)))
          .as("the class path had %s", jar)
          .isTrue();
    }
    var target = List.of("-cp", String.join(File.pathSeparator, path), main.getName());
    return java(main.getSimpleName(), target, arguments);
  }

  /** Runs a program on the PATH. Does not wait. */
  public ChildProcess program(String name, Object... arguments) {
    return start(name, new ArrayList<>(List.of(name)), arguments);
  }

  @Override
  public void close() {
    killAll();
    Runtime.getRuntime().removeShutdownHook(reaper);
  }

  private static Path makeClassData() {
    Path file = Scratch.folder("class-data").resolve("belfry.jsa");
    try (var trainer = new Processes()) {
      trainer
          .belfryWith("-XX:ArchiveClassesAtExit=" + file, "dev", "--port", FreePorts.block(4))
          .awaitReady()
          .terminate();
    }
    return file;
  }

  private ChildProcess belfryWith(String classData, Object... arguments) {
    var target = List.of(classData, "-Xlog:cds*=off", "-jar", JAR.toString());
    return java(arguments[0].toString(), target, arguments);
  }

  private ChildProcess java(String name, List<String> target, Object... arguments) {
    var command = new ArrayList<>(JAVA);
    if (Runtime.version().feature() >= 23) {
      // As the launcher does, or Java's warnings would be mixed into the output.
      command.add("--enable-native-access=ALL-UNNAMED");
      command.add("--sun-misc-unsafe-memory-access=allow");
    }
    command.addAll(target);
    return start(name, command, arguments);
  }

  private ChildProcess start(String name, List<String> command, Object... arguments) {
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    var child = new ChildProcess(Scratch.folder(name), command);
    children.add(child);
    return child;
  }

  private void killAll() {
    children.forEach(ChildProcess::kill);
  }
}
