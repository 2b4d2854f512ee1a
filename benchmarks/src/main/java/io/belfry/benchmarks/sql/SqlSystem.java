package io.belfry.benchmarks.sql;

import com.google.common.collect.Lists;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Burst;
import io.belfry.benchmarks.scenario.Cadence;
import io.belfry.benchmarks.scenario.Calls;
import io.belfry.benchmarks.scenario.Creates;
import io.belfry.benchmarks.scenario.Delays;
import io.belfry.benchmarks.scenario.Lateness;
import io.belfry.benchmarks.scenario.Series;
import io.belfry.benchmarks.scenario.Span;
import io.belfry.benchmarks.scenario.Tally;
import io.belfry.benchmarks.scenario.Waits;
import io.belfry.benchmarks.sql.Peer.Repeat;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.sql.DataSource;

/** A new PostgreSQL, and a peer's scheduler on it. */
public final class SqlSystem {
  private static final int BATCH = 1000;

  /** JDBC blocks, so requests in flight beyond this many wait their turn in the client. */
  private static final int CONNECTIONS = 32;

  private final Rig rig;
  private final Peer peer;
  private final DataSource database;
  private final Peer.Client client;
  private final Calls.Of calls;

  public SqlSystem(Rig rig, Peer peer) throws Exception {
    this.rig = rig;
    this.peer = peer;
    Postgres.Address address = Postgres.start(rig);
    database = rig.own(Postgres.pool(address, CONNECTIONS));
    Postgres.execute(database, peer.schema());
    client = peer.connect(database);
    var command = rig.java(peer.name(), Rig.heap("1g"), peer.process());
    command.environment().put(Postgres.URL_VARIABLE, address.whole());
    calls = new Calls.Of(rig.start(peer.name(), command).awaitReady());
  }

  /**
   * An outcome counts when its row is gone or has its next time. The table is not looked at until
   * the last handler has run, so watching costs the system nothing.
   */
  public Burst.Subject burst(boolean daily) {
    return new Burst.Subject() {
      private Tally created = Tally.NONE;

      @Override
      public int share(int size) {
        return peer.share(size);
      }

      @Override
      public Burst.Round create(Series schedules, Instant due) throws Exception {
        for (List<String> names : Lists.partition(schedules.names(), BATCH)) {
          client.createBatch(names, due, daily ? Repeat.DAILY : Repeat.NEVER);
        }
        created = created.plus(schedules.tally());
        // Each round begins with fresh statistics and without the dead rows of the one before.
        Postgres.execute(database, "vacuum analyze");
        return () -> awaitOutcomes(created, due);
      }
    };
  }

  public Lateness.Subject lateness() {
    return new Lateness.Subject() {
      @Override
      public void start(Cadence cadence) throws Exception {
        if (cadence.periodSeconds() != 1 || cadence.spread()) {
          throw new IllegalArgumentException("a peer fires at the top of each second");
        }
        client.createBatch(cadence.schedules().names(), cadence.start(), Repeat.EVERY_SECOND);
      }

      @Override
      public Delays.Summary arrivals(Span span) throws Exception {
        return calls.timed(span);
      }
    };
  }

  public Creates.Subject creates() {
    Instant due = Instant.now().plus(Duration.ofDays(1));
    ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS);
    rig.own(threads::shutdownNow);
    return new Creates.Subject() {
      @Override
      public void create(String name) throws Exception {
        client.create(name, due, Repeat.NEVER);
      }

      @Override
      public CompletableFuture<?> createAsync(String name) {
        return CompletableFuture.runAsync(
            () -> {
              try {
                create(name);
              } catch (Exception e) {
                throw new CompletionException(e);
              }
            },
            threads);
      }

      @Override
      public void createBatch(List<String> names) throws Exception {
        client.createBatch(names, due, Repeat.NEVER);
      }

      @Override
      public void settle() throws SQLException {
        Postgres.execute(database, "analyze");
      }

      @Override
      public long count() throws SQLException {
        return rows("select 1 from " + peer.table());
      }
    };
  }

  private Burst.Finish awaitOutcomes(Tally created, Instant due) throws Exception {
    calls.await(created);
    // The query that finds nothing walks over dead rows, which is not the system's time.
    Instant[] asked = {due};
    Waits.forCount(
        "sightings of a table with nothing due",
        1,
        Duration.ofMillis(2),
        () -> {
          asked[0] = Instant.now();
          return 1 - rows(peer.unfinished(due) + " limit 1");
        });
    var finish = new Burst.Finish(asked[0], rig.readCpu());
    created.check("handler calls", calls.counted());
    return finish;
  }

  private long rows(String query) throws SQLException {
    try (var connection = database.getConnection();
        var statement = connection.createStatement();
        var rows = statement.executeQuery("select count(*) from (" + query + ") found")) {
      rows.next();
      return rows.getLong(1);
    }
  }
}
