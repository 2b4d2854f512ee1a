package io.belfry.benchmarks.testbed;

import io.belfry.benchmarks.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Class-data sharing for one kind of server, which takes a good part off each restart. */
final class ClassArchive {
  private final String classPath;
  private final Path list;
  private final Path archive;
  private boolean listing;

  ClassArchive(Path folder, Role role, String classPath) {
    this.classPath = classPath;
    list = folder.resolve(role.word() + ".classes");
    archive = folder.resolve(role.word() + ".jsa");
  }

  /** The flags for the next server. The first one lists the classes that it loads. */
  List<String> nextFlags() {
    if (!listing) {
      listing = true;
      return List.of("-XX:DumpLoadedClassList=" + list);
    }
    return Files.exists(archive) ? List.of("-XX:SharedArchiveFile=" + archive) : List.of();
  }

  /** Archives what the first server has loaded so far. */
  void dump(Rig rig) throws IOException, InterruptedException {
    String listed = Files.readString(list);
    Path wholeLines = list.resolveSibling(list.getFileName() + ".so-far");
    Files.writeString(wholeLines, listed.substring(0, listed.lastIndexOf('\n') + 1));
    var command =
        new ProcessBuilder(
            Rig.jdkTool("java"),
            "-Xshare:dump",
            "-XX:SharedClassListFile=" + wholeLines,
            "-XX:SharedArchiveFile=" + archive,
            "-cp",
            classPath);
    rig.start("class-archive", command).awaitSuccess();
  }
}
