package io.belfry.node.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.client.Belfry;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.wire.Millis;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Schedules that fire on one topic every second, spread over the second so that a fault meets a
 * transaction under way, and the check that nothing was lost, doubled or early.
 */
public final class Load implements AutoCloseable {
  private static final Duration PERIOD = Duration.ofSeconds(1);
  private static final long CREATE_PAUSE_MILLIS = 100;

  private final Belfry client;
  private final String topic;
  private final FiringReader reader;
  private final Instant origin = Instant.now().truncatedTo(ChronoUnit.MINUTES).minusSeconds(60);
  private final AtomicInteger names = new AtomicInteger();
  private final List<Series> acknowledged = new CopyOnWriteArrayList<>();
  private final ScheduledExecutorService creator = Executors.newSingleThreadScheduledExecutor();
  private ScheduledFuture<?> creating;

  /** Takes the client over. The topic must exist. */
  public Load(Belfry client, String kafka, String topic) {
    this.client = client;
    this.topic = topic;
    this.reader = new FiringReader(kafka, topic);
  }

  /** Returns once this many schedules fire on a new topic. */
  public static Load start(TestCluster cluster, String topic, int schedules) {
    var load = new Load(cluster.connect(), cluster.kafka(), cluster.createTopic(topic));
    load.create(schedules);
    load.awaitFiring();
    return load;
  }

  public String topic() {
    return topic;
  }

  public FiringReader reader() {
    return reader;
  }

  /** Every schedule whose creation was acknowledged. */
  public List<Series> series() {
    return List.copyOf(acknowledged);
  }

  /** Creates schedules, and returns once that is acknowledged. */
  public void create(int count) {
    List<Schedule> schedules = Stream.generate(this::nextSchedule).limit(count).toList();
    Instant requested = Instant.now();
    if (count == 1) {
      client.create(schedules.get(0));
    } else {
      assertThat(client.createAll(schedules))
          .hasSize(count)
          .allSatisfy(result -> assertThat(result.getStatus().getCode()).as("%s", result).isZero());
    }
    Instant answered = Instant.now();
    var series = new ArrayList<Series>();
    for (Schedule schedule : schedules) {
      Instant anchor = Instant.ofEpochMilli(Millis.of(schedule.getTiming().getStartTime()));
      series.add(new Series(schedule.getName(), anchor, PERIOD, requested, answered));
    }
    acknowledged.addAll(series);
  }

  /** Creates one schedule after another until {@link #verify}. No request may fail. */
  public Load keepCreating() {
    creating =
        creator.scheduleWithFixedDelay(
            () -> create(1), 0, CREATE_PAUSE_MILLIS, TimeUnit.MILLISECONDS);
    return this;
  }

  /** Waits until every schedule has fired for a time that is yet to come. */
  public void awaitFiring() {
    awaitFiringPast(Instant.now());
  }

  public void awaitFiringPast(Instant time) {
    reader.awaitPast(time, series().stream().map(Series::schedule).toList());
  }

  /** Stops creating, lets every schedule fire on a little, and checks all that ever fired. */
  public void verify() throws Exception {
    if (creating != null) {
      creator.shutdown();
      assertThat(creator.awaitTermination(2 * Eventually.PATIENCE.toSeconds(), TimeUnit.SECONDS))
          .isTrue();
      if (!creating.isCancelled()) {
        creating.get();
      }
    }
    reader.verifyPast(Instant.now().plus(PERIOD), acknowledged);
    List<String> expected = acknowledged.stream().map(Series::schedule).toList();
    assertThat(reader.schedules()).as("what fired").isSubsetOf(expected);
    var listed = new ArrayList<String>();
    client.list(topic).forEach(schedule -> listed.add(schedule.getName()));
    assertThat(listed).as("what is listed").containsExactlyInAnyOrderElementsOf(expected);
  }

  @Override
  public void close() {
    creator.shutdownNow();
    client.close();
    reader.close();
  }

  /** The topic's name is also the namespace, which keeps loads apart. */
  private Schedule nextSchedule() {
    int number = names.getAndIncrement();
    long start = origin.toEpochMilli() + number * 37L % PERIOD.toMillis();
    var timing = Timing.newBuilder().setExpression("every 1s");
    return Belfry.schedule(topic + "/s" + number)
        .when(timing.setStartTime(Millis.toTimestamp(start)).build())
        .topic(topic)
        .build();
  }
}
