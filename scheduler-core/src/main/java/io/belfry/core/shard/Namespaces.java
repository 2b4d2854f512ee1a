package io.belfry.core.shard;

import io.belfry.wire.Names;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What each namespace has in a shard. Other shards read it, to apply quotas for the cluster. */
final class Namespaces {
  /** One namespace's part. It is the same object for as long as it has anything. */
  static final class Use {
    final String name;
    private volatile long schedules;
    private volatile long firingsPerDay;
    private long bytes;
    private final Map<Shape, Shape> shapes = new HashMap<>();

    /** Of its schedules, for a {@link Survey}. A completed one does not count as paused. */
    long paused;

    long completed;

    private Use(String name) {
      this.name = name;
    }

    long schedules() {
      return schedules;
    }

    long firingsPerDay() {
      return firingsPerDay;
    }

    /** An estimate of the heap that its schedules and calendars take. */
    long bytes() {
      return bytes;
    }
  }

  private static final int SHAPE_BYTES = 90;
  private static final Use NOTHING = new Use("");

  private final Map<String, Use> uses = new ConcurrentHashMap<>();
  private long bytes;

  /** From any thread. */
  Use get(String namespace) {
    return uses.getOrDefault(namespace, NOTHING);
  }

  long bytes() {
    return bytes;
  }

  Collection<Use> all() {
    return uses.values();
  }

  /** The use to charge for the thing that has this full name. */
  Use of(String fullName) {
    return uses.computeIfAbsent(Names.namespaceOf(fullName), Use::new);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the shard's thread writes.
  void count(Use use, int schedules, int firingsPerDay) {
    use.schedules += schedules;
    use.firingsPerDay += firingsPerDay;
  }

  void charge(Use use, long change) {
    use.bytes += change;
    bytes += change;
    if (use.bytes == 0) {
      uses.remove(use.name);
    }
  }

  /** The namespace's one instance of this shape, which is charged for while it has users. */
  Shape share(Use use, Shape shape) {
    Shape shared = use.shapes.computeIfAbsent(shape, first -> first);
    if (shared.users++ == 0) {
      charge(use, SHAPE_BYTES + shared.size());
    }
    return shared;
  }

  void release(Use use, Shape shape) {
    if (--shape.users == 0) {
      use.shapes.remove(shape);
      charge(use, -(SHAPE_BYTES + shape.size()));
    }
  }
}
