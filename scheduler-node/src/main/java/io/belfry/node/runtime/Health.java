package io.belfry.node.runtime;

import static java.util.Objects.requireNonNull;

import io.belfry.node.log.BrokerProbe;
import io.belfry.node.log.BrokerTime;
import io.belfry.node.log.KafkaSettings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether this node is fit to own shards. Anyone may raise a doubt, and only a write to Kafka that
 * shows our clock to be right lifts it.
 */
public final class Health implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Health.class);
  private static final Duration PROBE_INTERVAL = Duration.ofSeconds(1);

  /** A standby commits nothing, and would not know that its clock has drifted or been mended. */
  private static final Duration READING_INTERVAL = Duration.ofMinutes(1);

  private static final String STARTING = "it is starting";

  private final KafkaSettings kafka;
  private final String nodeId;
  private final Duration maxClockSkew;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final Semaphore doubts = new Semaphore(1);
  private final Thread thread = new Thread(this::recover, "belfry-health");
  private volatile @Nullable String problem = STARTING;
  private volatile long skewMillis;
  private volatile @Nullable BrokerTime lastProbe;

  public Health(KafkaSettings kafka, String nodeId, Duration maxClockSkew) {
    this.kafka = kafka;
    this.nodeId = nodeId;
    this.maxClockSkew = maxClockSkew;
    thread.setDaemon(true);
    thread.start();
  }

  /** Why the node must not own shards, or null if it may. */
  public @Nullable String problem() {
    return problem;
  }

  /** At the last comparison with a broker's clock. Positive if ours is ahead. */
  long skewMillis() {
    return skewMillis;
  }

  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  /** Tests the clock. It may be one broker's that is wrong, which is no reason to withdraw. */
  void recheck() {
    doubts.release();
  }

  void doubt(String reason) {
    set(reason);
    doubts.release();
  }

  /** For a shard that has made no commit yet, by the latest probe. A well node has had one. */
  long checkedNow() {
    return checkedNow(requireNonNull(lastProbe));
  }

  /** The wall clock's time, or {@link WrongClockException} if the broker's says otherwise. */
  long checkedNow(BrokerTime brokerTime) {
    long before = System.nanoTime();
    long now = System.currentTimeMillis();
    long skew = brokerTime.skewMillis(before, now, System.nanoTime());
    if (skew != skewMillis) {
      skewMillis = skew;
    }
    if (Math.abs(skew) > maxClockSkew.toMillis()) {
      throw new WrongClockException(
          "its clock is "
              + Math.abs(skew)
              + (skew > 0 ? " ms ahead of Kafka's" : " ms behind Kafka's"));
    }
    return now;
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void recover() {
    try {
      while (true) {
        while (!doubts.tryAcquire(READING_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
          readSkew();
        }
        doubts.drainPermits();
        while (!probe()) {
          Thread.sleep(PROBE_INTERVAL.toMillis());
        }
        set(null);
      }
    } catch (InterruptedException | InterruptException e) {
      LOG.debug("stopped probing");
    }
  }

  /** Only for the metric: one broker's fault is no reason for every node to withdraw. */
  private void readSkew() throws InterruptedException {
    try {
      checkClock();
    } catch (InterruptException e) {
      throw e;
    } catch (WrongClockException | KafkaException e) {
      LOG.debug("the clock was not found to be right", e);
    }
  }

  private boolean probe() throws InterruptedException {
    try {
      checkClock();
      return true;
    } catch (InterruptException e) {
      throw e;
    } catch (WrongClockException e) {
      set(e.getMessage());
    } catch (KafkaException e) {
      set("it cannot write to Kafka: " + e.getMessage());
    }
    return false;
  }

  private void checkClock() throws InterruptedException {
    BrokerTime reading = BrokerProbe.probe(kafka, nodeId);
    checkedNow(reading);
    lastProbe = reading;
  }

  private synchronized void set(@Nullable String reason) {
    String old = problem;
    problem = reason;
    boolean wasWell = old == null || old.equals(STARTING);
    if (reason != null && wasWell) {
      LOG.warn("this node withdraws until it is well again: {}", reason);
    } else if (reason == null && !wasWell) {
      LOG.info("this node is well again");
    }
    listeners.forEach(Runnable::run);
  }

  /** The wall clock is too far from the brokers' to fire by. */
  static final class WrongClockException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    WrongClockException(String message) {
      super(message);
    }
  }
}
