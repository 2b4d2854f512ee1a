package io.belfry.core.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.util.Timestamps;
import io.belfry.internal.v1.Cursor;
import io.belfry.internal.v1.Definition;
import io.belfry.v1.Schedule;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ScheduleTableTest {
  private final Random random = new Random(1);
  private final Namespaces namespaces = new Namespaces();
  private final ScheduleTable table = new ScheduleTable(namespaces);

  @Test
  void givesBackTheBytesThatItWasGivenInTheOrderOfTheNames() {
    var definitions = new TreeMap<String, byte[]>();
    var cursors = new HashMap<String, byte[]>();
    for (int step = 0; step < 20_000; step++) {
      String name =
          "ns"
              + random.nextInt(2)
              + "/"
              + "n".repeat(1 + 130 * random.nextInt(2))
              + random.nextInt(400);
      // Growth and decline take turns, so that chunks both split and empty.
      if (random.nextInt(100) < (step / 5_000 % 2 == 0 ? 10 : 99)) {
        table.putCursor(name, null);
        table.putDefinition(name, null);
        definitions.remove(name);
      } else {
        definitions.put(name, anyDefinition(name));
        table.putDefinition(name, definitions.get(name));
        long wake = random.nextLong() >>> (1 + random.nextInt(63));
        cursors.put(name, StateRecord.encode(Cursor.newBuilder().setWakeMillis(wake).build()));
        table.putCursor(name, cursors.get(name));
      }
      if (step % 500 == 0) {
        boolean inclusive = random.nextBoolean();
        assertThat(Iterables.transform(table.from(name, inclusive), ScheduleTable.Entry::name))
            .containsExactlyElementsOf(definitions.tailMap(name, inclusive).keySet());
        definitions.forEach(
            (each, stored) -> {
              assertThat(table.get(each).storedDefinition()).isEqualTo(stored);
              assertThat(table.get(each).storedCursor()).isEqualTo(cursors.get(each));
            });
      }
    }
    for (String name : definitions.keySet()) {
      table.putDefinition(name, null);
      table.putCursor(name, null);
    }
    assertThat(table.all()).isEmpty();
    assertThat(namespaces.bytes()).isZero();
  }

  @Test
  void similarSchedulesShareWhatTheyHaveInCommon() {
    for (int i = 0; i < 1_000; i++) {
      String name = "default/" + i;
      table.putDefinition(name, encode(usual(name).setTopic("t".repeat(200))));
    }

    assertThat(namespaces.bytes() / 1_000).isLessThan(ScheduleTable.ENTRY_BYTES + 70);
  }

  @Test
  void refusesADefinitionThatIsCutShort() {
    byte[] stored = encode(usual("default/a"));

    for (int length = 2; length < stored.length; length++) {
      byte[] cut = Arrays.copyOf(stored, length);
      assertThatThrownBy(() -> table.putDefinition("default/a", cut))
          .isInstanceOf(UnreadableStateException.class);
    }
  }

  private byte[] anyDefinition(String name) {
    var schedule = usual(random.nextInt(10) == 0 ? "another/name" : name);
    schedule.setPayload(ByteString.copyFrom(new byte[random.nextInt(300)]));
    schedule.setRevision(random.nextInt(300)).setTopic("t".repeat(random.nextInt(3) * 120));
    switch (random.nextInt(8)) {
      case 0 -> schedule.setUid("ABCDEF00-0000-4000-8000-000000000000");
      case 1 -> schedule.setUid("x".repeat(36));
      case 2 -> schedule.setUpdateTime(Timestamps.fromMillis(random.nextInt(1 << 30)));
      case 3 -> schedule.putLabels("team", "é" + random.nextInt()).clearTiming();
      case 4 -> {
        var later = UnknownFieldSet.Field.newBuilder().addFixed64(7).addVarint(-1).build();
        schedule.setUnknownFields(UnknownFieldSet.newBuilder().addField(999, later).build());
      }
      default -> schedule.getTimingBuilder().setCount(random.nextInt(1_000));
    }
    return encode(schedule);
  }

  private Schedule.Builder usual(String name) {
    var time = Timestamps.fromMillis(1_800_000_000_000L + random.nextInt(1 << 20));
    var schedule =
        Schedule.newBuilder()
            .setName(name)
            .setUid(new UUID(random.nextLong(), random.nextLong()).toString())
            .setCreateTime(time)
            .setUpdateTime(time);
    schedule.getTimingBuilder().setExpression("every 1h").setZone("UTC").setAnchorTime(time);
    return schedule;
  }

  private static byte[] encode(Schedule.Builder schedule) {
    return StateRecord.encode(Definition.newBuilder().setSchedule(schedule).build());
  }
}
