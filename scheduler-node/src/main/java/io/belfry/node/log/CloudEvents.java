package io.belfry.node.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.core.shard.Firing;
import io.belfry.core.shard.FiringAttributes;
import io.belfry.v1.Schedule;
import java.util.ArrayList;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/** Turns one shard's firings into Kafka records. For one thread. */
final class CloudEvents {
  private static final int USUAL_HEADERS = 16;

  private final int shard;
  private final int shards;
  private final FiringAttributes attributes;

  CloudEvents(String prefix, int shard, int shards) {
    this.shard = shard;
    this.shards = shards;
    attributes = new FiringAttributes(prefix, shard);
  }

  /** It is stamped with the time of sending: retention would drop a late one by its due time. */
  ProducerRecord<byte[], byte[]> record(Firing firing, int partitions, long now) {
    Schedule schedule = firing.schedule();
    Integer partition =
        schedule.hasHandler() ? Partitions.inQueue(firing.run(), shard, shards, partitions) : null;
    var headers = new ArrayList<Header>(USUAL_HEADERS);
    attributes.forEach(firing, (name, value) -> headers.add(new RecordHeader(name, value)));
    byte[] key = schedule.getName().getBytes(UTF_8);
    return new ProducerRecord<>(
        firing.topic(), partition, now, key, schedule.getPayload().toByteArray(), headers);
  }
}
