package io.belfry.benchmarks.command;

import io.belfry.benchmarks.dbscheduler.DbScheduler;
import io.belfry.benchmarks.quartz.Quartz;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Contender;
import io.belfry.benchmarks.sql.SqlSystem;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects a scenario's contenders, and picks those that {@code --only} names. */
final class Lineup<T> {
  interface BareStarter<T> {
    T start(Rig rig, int writers) throws Exception;
  }

  private final @Nullable String only;
  private final List<String> systems = new ArrayList<>();
  private final List<Contender<T>> picked = new ArrayList<>();

  Lineup(@Nullable String only, Contender.Starter<T> belfry) {
    this.only = only;
    add("belfry", Contender.BELFRY, belfry);
  }

  Lineup<T> dbScheduler(Function<SqlSystem, T> subject) {
    return add(
        "db-scheduler",
        "db-scheduler",
        rig -> subject.apply(new SqlSystem(rig, new DbScheduler())));
  }

  Lineup<T> quartz(Function<SqlSystem, T> subject) {
    return add("quartz", "Quartz", rig -> subject.apply(new SqlSystem(rig, new Quartz())));
  }

  /** A contender for each number of producers. */
  Lineup<T> bareKafka(List<Integer> producers, BareStarter<T> starter) {
    for (int count : producers) {
      String name = "Bare Kafka, " + count + (count == 1 ? " producer" : " producers");
      add("kafka", name, rig -> starter.start(rig, count));
    }
    return this;
  }

  List<Contender<T>> contenders() {
    Options.checkChoice("--only", only, systems.stream().distinct().toList());
    return picked;
  }

  private Lineup<T> add(String system, String name, Contender.Starter<T> starter) {
    systems.add(system);
    if (Options.allows(only, system)) {
      picked.add(new Contender<>(name, starter));
    }
    return this;
  }
}
