package io.belfry.node.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads a topic from its start as a plain {@code read_committed} consumer, and checks firings. */
public final class FiringReader implements AutoCloseable {
  private final KafkaConsumer<String, String> consumer;
  private final Map<String, List<Firing>> bySchedule = new HashMap<>();
  private final Set<String> ids = new HashSet<>();

  public FiringReader(String kafka, String topic) {
    consumer = Consumers.committed(kafka);
    Eventually.until(topic + " exists", () -> !consumer.partitionsFor(topic).isEmpty());
    consumer.assign(
        consumer.partitionsFor(topic).stream()
            .map(partition -> new TopicPartition(topic, partition.partition()))
            .toList());
  }

  public void readToEnd() {
    Consumers.readToEnd(consumer, this::add);
  }

  /** Reads on until each schedule has fired for a time after this one. */
  public void awaitPast(Instant time, Collection<String> schedules) {
    Eventually.holds(
        "firings due after " + time,
        () -> {
          readToEnd();
          assertThat(schedules.stream().filter(name -> !hasFiredAfter(name, time)).limit(10))
              .as("some schedules that have not got so far")
              .isEmpty();
        });
  }

  /** Waits for every series to pass this time, and then verifies all that has been read. */
  public void verifyPast(Instant time, Collection<Series> all) {
    assertThat(all).isNotEmpty();
    awaitPast(time, all.stream().map(Series::schedule).toList());
    all.forEach(series -> series.verify(of(series.schedule())));
    assertThat(ids).as("distinct firing ids").hasSize(count());
  }

  /** What has been read of a schedule, by its full name, in the topic's order. */
  public List<Firing> of(String schedule) {
    return bySchedule.getOrDefault(schedule, List.of());
  }

  /** The full names of the schedules that have been seen to fire. */
  public Set<String> schedules() {
    return bySchedule.keySet();
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private int count() {
    return bySchedule.values().stream().mapToInt(List::size).sum();
  }

  private boolean hasFiredAfter(String schedule, Instant time) {
    return of(schedule).stream().anyMatch(firing -> firing.due().isAfter(time));
  }

  private void add(ConsumerRecord<String, String> record) {
    assertThat(record.value()).as("a value, as compaction takes null for a delete").isNotNull();
    Firing firing = Firing.of(record);
    bySchedule.computeIfAbsent(firing.schedule(), name -> new ArrayList<>()).add(firing);
    ids.add(firing.id());
  }
}
