package io.belfry.node.importers;

import io.belfry.node.cli.input.BadInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** Saves workers' configurations. They may hold secrets, so only their owner can read them. */
public final class WorkerFiles {
  private WorkerFiles() {}

  /** Saves none if that would change a file that exists. */
  public static void save(Collection<CronWorker> workers) {
    var drafts = new LinkedHashMap<Path, Path>();
    try {
      try {
        for (CronWorker worker : workers) {
          draft(worker, drafts);
        }
        for (var draft : drafts.entrySet()) {
          if (!Files.exists(draft.getKey())) {
            Files.move(draft.getValue(), draft.getKey());
          }
        }
      } finally {
        for (Path draft : drafts.values()) {
          Files.deleteIfExists(draft);
        }
      }
    } catch (IOException e) {
      throw new BadInput(
          "--worker-config: cannot be written; check its folder, permissions and disk space");
    }
  }

  private static void draft(CronWorker worker, Map<Path, Path> drafts) throws IOException {
    Path file = worker.file();
    // A temporary file has the right permissions from the start.
    Path draft = Files.createTempFile(file.toAbsolutePath().resolveSibling(""), ".worker", ".tmp");
    drafts.put(file, draft);
    Files.writeString(draft, worker.text());
    if (Files.exists(file) && (!Files.isRegularFile(file) || Files.mismatch(draft, file) >= 0)) {
      throw new BadInput(
          "--worker-config: " + file + " exists and differs; remove it, or name another file");
    }
  }
}
