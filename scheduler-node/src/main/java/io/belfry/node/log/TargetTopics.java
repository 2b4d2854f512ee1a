package io.belfry.node.log;

import io.belfry.core.shard.Targets;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps an eye on the topics that firings go to, off the shards' threads, because one record for a
 * missing or forbidden topic would fail a shard's whole transaction. Creates queues' topics.
 */
public final class TargetTopics implements Targets, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TargetTopics.class);
  private static final long RECHECK_BROKEN_NANOS = Duration.ofSeconds(1).toNanos();
  private static final long RECHECK_SOUND_NANOS = Duration.ofSeconds(3).toNanos();
  private static final long RECHECK_NEW_NANOS = Duration.ofMillis(20).toNanos();
  private static final long FORGET_NANOS = Duration.ofDays(2).toNanos();
  private static final long FIRST_PENALTY_NANOS = Duration.ofSeconds(2).toNanos();
  private static final long MAX_PENALTY_NANOS = Duration.ofSeconds(30).toNanos();

  private static final class Target {
    final CompletableFuture<Void> checked = new CompletableFuture<>();
    volatile @Nullable String problem = UNCHECKED;
    volatile boolean asked = true;
    volatile long nextCheck = System.nanoTime();
    long lastAsked = System.nanoTime();
    long penalty;
    long penaltyEnd = System.nanoTime();
    Uuid safeId = Uuid.ZERO_UUID;
  }

  private final ClusterTopics cluster;
  private final KafkaAdmin admin;
  private final KafkaTools tools;
  private final boolean createUserTopics;
  private final Map<String, Target> targets = new ConcurrentHashMap<>();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final AtomicLong version = new AtomicLong();
  private final Semaphore news = new Semaphore(0);
  private final Thread thread = new Thread(this::watch, "belfry-targets");

  public TargetTopics(ClusterTopics cluster, boolean createUserTopics) {
    this.cluster = cluster;
    this.admin = cluster.admin();
    this.tools = KafkaTools.of(cluster.settings());
    this.createUserTopics = createUserTopics;
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public @Nullable String problem(String topic) {
    return target(topic).problem;
  }

  /** Completes once the topic has been looked at, and created if it is ours to create. */
  public CompletableFuture<Void> checked(String topic) {
    return target(topic).checked.copy();
  }

  /** Those that have no problem, after waiting up to this long for a look at all of them. */
  List<String> soundAmong(Collection<String> topics, Duration patience) {
    CompletableFuture.allOf(topics.stream().map(this::checked).toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    return topics.stream().filter(topic -> problem(topic) == null).toList();
  }

  /** Grows whenever an answer changes. */
  public long version() {
    return version.get();
  }

  /** Calls the listener, on any thread, whenever an answer changes. */
  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  /** Whether any of these has a problem; asks for a fresh look at all of them. */
  boolean anyBroken(Collection<String> topics) {
    topics.forEach(topic -> target(topic).nextCheck = System.nanoTime());
    news.release();
    return topics.stream().anyMatch(topic -> problem(topic) != null);
  }

  /** The topic failed a transaction. It is held for a time that grows if that happens again. */
  void blame(String topic, String reason) {
    Target target = target(topic);
    synchronized (target) {
      long now = System.nanoTime();
      boolean again = target.penalty > 0 && now - target.penaltyEnd < MAX_PENALTY_NANOS;
      target.penalty =
          again ? Math.min(2 * target.penalty, MAX_PENALTY_NANOS) : FIRST_PENALTY_NANOS;
      target.penaltyEnd = now + target.penalty;
      setProblem(topic, target, "the topic " + topic + " did not take a firing: " + reason);
    }
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private Target target(String topic) {
    Target target = targets.get(topic);
    if (target == null) {
      target = targets.computeIfAbsent(topic, unused -> new Target());
      news.release();
    }
    if (!target.asked) {
      target.asked = true;
    }
    return target;
  }

  private void watch() {
    try {
      while (true) {
        long now = System.nanoTime();
        List<String> due =
            targets.entrySet().stream()
                .filter(entry -> entry.getValue().nextCheck - now <= 0)
                .map(Map.Entry::getKey)
                .toList();
        if (!due.isEmpty()) {
          admin.describe(due).forEach(this::check);
        }
        long after = System.nanoTime();
        long wait =
            targets.values().stream()
                .mapToLong(target -> target.nextCheck - after)
                .min()
                .orElse(FORGET_NANOS);
        if (news.tryAcquire(Math.max(wait, RECHECK_NEW_NANOS), TimeUnit.NANOSECONDS)) {
          news.drainPermits();
        }
      }
    } catch (InterruptedException | InterruptException e) {
      LOG.debug("stopped watching targets");
    }
  }

  private void check(String topic, KafkaFuture<TopicDescription> description) {
    Target target = Objects.requireNonNull(targets.get(topic));
    String problem;
    try {
      problem = inspect(topic, target, description);
    } catch (InterruptException e) {
      throw e;
    } catch (RetriableException e) {
      // Kafka's trouble, or a topic too new to be seen: nothing is learnt.
      target.nextCheck = System.nanoTime() + RECHECK_NEW_NANOS;
      return;
    } catch (AuthorizationException e) {
      problem = forbidden(topic);
    } catch (KafkaException e) {
      problem = "the topic " + topic + " cannot be used: " + e.getMessage();
    }
    long now = System.nanoTime();
    synchronized (target) {
      if (problem != null || now - target.penaltyEnd >= 0) {
        setProblem(topic, target, problem);
      }
    }
    target.nextCheck = now + (target.problem == null ? RECHECK_SOUND_NANOS : RECHECK_BROKEN_NANOS);
    target.checked.complete(null);
    if (target.asked) {
      target.asked = false;
      target.lastAsked = now;
    } else if (now - target.lastAsked > FORGET_NANOS) {
      // Shards that hold schedules for it will ask again.
      targets.remove(topic);
      announce();
    }
  }

  private @Nullable String inspect(
      String topic, Target target, KafkaFuture<TopicDescription> description) {
    boolean queue = cluster.names().isOwn(topic);
    TopicDescription found;
    try {
      found = KafkaAdmin.await(description);
    } catch (UnknownTopicOrPartitionException e) {
      if (!queue && !createUserTopics) {
        return "the topic " + topic + " does not exist";
      }
      Fault fault = create(topic, queue);
      if (fault != null) {
        return fault.toString();
      }
      found = admin.describe(topic);
    }
    if (!KafkaAdmin.allows(found, AclOperation.WRITE)) {
      return forbidden(topic);
    }
    if (queue && !found.topicId().equals(target.safeId)) {
      return inspectQueue(found, target);
    }
    return null;
  }

  /** Returns what an administrator must do if Kafka will not let us. */
  private @Nullable Fault create(String topic, boolean queue) {
    if (!queue) {
      admin.create(List.of(new NewTopic(topic, Optional.empty(), Optional.empty())));
      return null;
    }
    TopicSpec spec = cluster.layout().queue(topic);
    return isRefused(() -> admin.create(List.of(spec.toNewTopic()))) ? spec.missing(tools) : null;
  }

  private @Nullable String inspectQueue(TopicDescription found, Target target) {
    TopicSpec spec = cluster.layout().queue(found.name());
    // A broker made it, for a client that asked before any schedule had named the queue.
    Optional<Fault> narrow = spec.tooNarrow(found, tools);
    if (narrow.isPresent() && isRefused(() -> admin.growTo(spec.name(), spec.partitions()))) {
      return narrow.get().toString();
    }
    try {
      Optional<Fault> fault = cluster.unsafe(spec, found);
      if (fault.isEmpty()) {
        target.safeId = found.topicId();
      }
      return fault.map(Fault::toString).orElse(null);
    } catch (AuthorizationException e) {
      return "Kafka does not allow Belfry to read the settings of the topic " + spec.name();
    }
  }

  private static boolean isRefused(Runnable change) {
    try {
      change.run();
      return false;
    } catch (AuthorizationException | PolicyViolationException e) {
      return true;
    }
  }

  private void setProblem(String topic, Target target, @Nullable String problem) {
    String old = target.problem;
    if (Objects.equals(old, problem)) {
      return;
    }
    target.problem = problem;
    if (problem != null) {
      LOG.warn("holding firings: {}", problem);
    } else if (!UNCHECKED.equals(old)) {
      LOG.info("the topic {} takes firings again", topic);
    }
    announce();
  }

  private void announce() {
    version.incrementAndGet();
    listeners.forEach(Runnable::run);
  }

  private static String forbidden(String topic) {
    return "Kafka does not allow Belfry to write to the topic " + topic;
  }
}
