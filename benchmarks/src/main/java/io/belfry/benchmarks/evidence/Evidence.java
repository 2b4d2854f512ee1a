package io.belfry.benchmarks.evidence;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;

/**
 * All that a run wrote down.
 *
 * @param cutoff all that was due by this time must be over; schedules go on firing after it
 */
public record Evidence(Collection<Dossier> dossiers, List<Fault> faults, long cutoff) {

  /** Notes the cutoff, which completes the evidence. */
  public static void close(Path folder, long cutoff) throws IOException {
    Files.writeString(cutoffFile(folder), Long.toString(cutoff));
  }

  public static Evidence read(Path folder) throws IOException {
    if (!Files.exists(cutoffFile(folder))) {
      throw new BenchmarkFailure(folder + " is not the folder of a run that reached its end");
    }
    var byName = new HashMap<String, Dossier>();
    Function<String, Dossier> of = name -> byName.computeIfAbsent(name, Dossier::new);
    Notebook.read(folder, HandlerCall.class, one -> of.apply(one.schedule()).calls().add(one));
    Notebook.read(
        folder, Request.class, one -> of.apply(one.schedule()).requests().put(one.id(), one));
    Notebook.read(folder, Reading.class, one -> of.apply(one.schedule()).readings().add(one));
    Notebook.read(folder, Firing.class, one -> of.apply(one.schedule()).firings().add(one));
    Notebook.read(
        folder,
        HistoryRecord.class,
        record -> record.events().forEach(one -> of.apply(one.getSchedule()).events().add(one)));
    var faults = new ArrayList<Fault>();
    Notebook.read(folder, Fault.class, faults::add);
    return new Evidence(
        byName.values(), faults, Long.parseLong(Files.readString(cutoffFile(folder))));
  }

  private static Path cutoffFile(Path folder) {
    return Notebook.in(folder).resolve("cutoff");
  }
}
