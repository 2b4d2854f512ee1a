package io.belfry.benchmarks.sql;

import java.time.Instant;
import java.util.List;
import javax.sql.DataSource;

/** What differs between the schedulers that keep their work in PostgreSQL. */
public interface Peer {
  /** When a schedule fires after its first time. */
  enum Repeat {
    NEVER,
    /** By a cron expression. */
    DAILY,
    /** Its calls are timed. The others' are counted. */
    EVERY_SECOND
  }

  /** Creates schedules from the observer's process, on any number of threads. */
  interface Client {
    void create(String name, Instant due, Repeat repeat) throws Exception;

    /** In one transaction. */
    void createBatch(List<String> names, Instant due, Repeat repeat) throws Exception;
  }

  /** The name of its process. */
  String name();

  /** Runs the scheduler on {@link Postgres#pool}, and serves its calls. */
  Class<?> process();

  /** The statements that make its tables. */
  String schema() throws Exception;

  Client connect(DataSource database) throws Exception;

  /** The table with a row for each schedule. */
  String table();

  /** A query that finds a row until all that was due by then has its outcome stored. */
  String unfinished(Instant due);

  /** How many schedules it gets in a burst in which the others get this many. */
  default int share(int size) {
    return size;
  }
}
