package io.belfry.benchmarks.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.belfry.benchmarks.evidence.Fault;
import io.belfry.benchmarks.evidence.Firing;
import io.belfry.benchmarks.evidence.HistoryRecord;
import io.belfry.benchmarks.evidence.Notebook;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.testbed.Kafka;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.TimestampType;

/** Writes down all that a {@code read_committed} consumer of the targets and the history gets. */
public final class Recorder implements AutoCloseable {
  static final int PARTITIONS = 2;

  /** A transaction's timeout: what it writes may have been decided this long before. */
  private static final long TRANSACTION_MILLIS = 10_000;

  /** A broker may take writes for a moment after the controller has deleted their topic. */
  private static final long DELETION_MILLIS = 2_000;

  private final Kafka kafka;
  private final Notebook<Firing> firings;
  private final Map<String, Tap> taps = new ConcurrentHashMap<>();
  private final Map<String, Long> latestDue = new ConcurrentHashMap<>();
  private final AtomicLong count = new AtomicLong();

  /** Follows the history from now on. */
  Recorder(Rig rig, Kafka kafka) throws IOException, InterruptedException {
    this.kafka = kafka;
    firings = rig.own(new Notebook<>(rig.folder(), Firing.class));
    var history = rig.own(new Notebook<>(rig.folder(), HistoryRecord.class));
    taps.put(
        Kafka.HISTORY,
        new Tap(
            kafka,
            Kafka.HISTORY,
            /* fromStart= */ false,
            records -> records.forEach(record -> history.add(HistoryRecord.of(record.value())))));
  }

  /** How many firings it has seen, without further attempts. */
  public long count() {
    return count.get();
  }

  public void createTarget(String topic) throws InterruptedException {
    kafka.createTarget(topic, PARTITIONS);
    follow(topic);
  }

  /** Reads what it can of a topic, and deletes it while firings go on. */
  public Fault.Deletion deleteTarget(String topic) throws InterruptedException {
    long from = System.currentTimeMillis() - TRANSACTION_MILLIS;
    try (Tap tap = requireNonNull(taps.remove(topic))) {
      tap.drain();
    }
    kafka.delete(topic);
    return new Fault.Deletion(topic, from, System.currentTimeMillis() + DELETION_MILLIS);
  }

  /** Waits until it has noted all that was written by now. */
  public void drain() throws InterruptedException {
    for (Tap tap : taps.values()) {
      tap.drain();
    }
  }

  @Override
  public void close() {
    taps.values().forEach(Tap::close);
  }

  void follow(String topic) throws InterruptedException {
    taps.put(topic, new Tap(kafka, topic, /* fromStart= */ true, this::note));
  }

  long latestDue(String schedule) {
    return latestDue.getOrDefault(schedule, 0L);
  }

  void checkAlive() {
    taps.values().forEach(Tap::checkAlive);
  }

  private void note(ConsumerRecords<byte[], byte[]> records) {
    long seen = System.currentTimeMillis();
    var lines = new ArrayList<Firing>();
    for (var record : records) {
      var firing =
          new Firing(
              new String(record.key(), UTF_8),
              header(record, "ce_id", ""),
              Instant.parse(header(record, "ce_time", "")).toEpochMilli(),
              Long.parseLong(header(record, "ce_revision", "")),
              Integer.parseInt(header(record, "ce_attempt", "0")),
              new String(record.value(), UTF_8),
              record.timestampType() == TimestampType.LOG_APPEND_TIME ? record.timestamp() : seen,
              seen);
      lines.add(firing);
      latestDue.merge(firing.schedule(), firing.due(), Math::max);
      count.addAndGet(firing.attempt() <= 1 ? 1 : 0);
    }
    firings.addAll(lines);
  }

  private static String header(ConsumerRecord<?, ?> record, String name, String absent) {
    Header header = record.headers().lastHeader(name);
    return header == null ? absent : new String(header.value(), UTF_8);
  }
}
