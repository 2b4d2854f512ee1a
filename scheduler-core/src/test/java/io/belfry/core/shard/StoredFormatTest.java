package io.belfry.core.shard;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import io.belfry.core.backup.Fixture;
import io.belfry.core.shard.StateRecord.Kind;
import io.belfry.internal.v1.Assignment;
import io.belfry.internal.v1.ExportProto;
import io.belfry.internal.v1.StateProto;
import io.belfry.internal.v1.WorkerProto;
import io.belfry.v1.EventBatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Holds the fixtures of format 1 against all that this build can store. They only ever grow. */
class StoredFormatTest {
  private static final Path FIELDS = Fixture.FOLDER.resolve("fields.txt");

  private final Map<String, Descriptor> stored = new TreeMap<>();

  StoredFormatTest() {
    StateProto.getDescriptor().getMessageTypes().forEach(this::collect);
    WorkerProto.getDescriptor().getMessageTypes().forEach(this::collect);
    ExportProto.getDescriptor().getMessageTypes().forEach(this::collect);
    collect(EventBatch.getDescriptor());
    collect(Assignment.getDescriptor());
  }

  @Test
  void everyKindOfStateRecordIsInAFixtureThatLoadsWhole() throws IOException {
    var kinds = EnumSet.noneOf(Kind.class);
    try (var files = Files.newDirectoryStream(Fixture.FOLDER, "*.records")) {
      for (Path file : files) {
        var shards = new HashMap<Integer, ShardState>();
        var records = Fixture.read(file).stream().filter(r -> r.topic().equals("state")).toList();
        for (Fixture record : records) {
          kinds.add(record.toState().kind());
          shards
              .computeIfAbsent(record.shard(), unused -> new ShardState())
              .replay(record.toState());
        }
        for (Fixture record : records) {
          StateRecord read = record.toState();
          assertThat(shards.get(record.shard()).record(read.kind(), read.id()).value())
              .as("%s of %s, as a node would write it again", record.key(), file)
              .isEqualTo(read.value());
        }
      }
    }
    assertThat(kinds)
        .as("the kinds in %s; add a file of records for a new one", Fixture.FOLDER)
        .containsExactly(Kind.values());
  }

  @Test
  void everyFieldAndEnumValueThatWasStoredStillMeansTheSame() throws IOException {
    for (String line : Fixture.lines(FIELDS)) {
      String[] words = line.split(" ", 3);
      assertThat(stored).containsKey(words[0]);
      var meant = DynamicMessage.newBuilder(stored.get(words[0]));
      TextFormat.merge(words[2], meant);

      assertThat(DynamicMessage.parseFrom(stored.get(words[0]), ByteString.fromHex(words[1])))
          .as(line)
          .isEqualTo(meant.build());
    }
  }

  @Test
  void everyFieldAndEnumValueThatCanBeStoredIsInTheFixture() throws IOException {
    var missing = new ArrayList<String>();
    for (Descriptor type : stored.values()) {
      for (FieldDescriptor field : type.getFields()) {
        for (String sample : samples(field)) {
          String text = field.getName() + ": " + sample;
          var message = DynamicMessage.newBuilder(type);
          TextFormat.merge(text, message);
          String hex = HexFormat.of().formatHex(message.build().toByteArray());
          missing.add(type.getFullName() + " " + hex + " " + text);
        }
      }
    }
    missing.removeAll(Fixture.lines(FIELDS));

    assertThat(missing)
        .withFailMessage("Add these lines to %s:%n%s", FIELDS, String.join("\n", missing))
        .isEmpty();
  }

  private void collect(Descriptor type) {
    if (type.getFullName().startsWith("belfry.") && stored.put(type.getFullName(), type) == null) {
      type.getFields().stream()
          .filter(
              field ->
                  field.getJavaType() == FieldDescriptor.JavaType.MESSAGE && !field.isMapField())
          .forEach(field -> collect(field.getMessageType()));
    }
  }

  /** Values whose bytes would mean something else under another type. */
  private static List<String> samples(FieldDescriptor field) {
    return switch (field.getJavaType()) {
      case INT -> List.of("300");
      case LONG -> List.of("1772409600123");
      case FLOAT, DOUBLE -> List.of("2.5");
      case BOOLEAN -> List.of("true");
      case STRING, BYTE_STRING -> List.of("\"text\"");
      case ENUM ->
          field.getEnumType().getValues().stream().skip(1).map(value -> value.getName()).toList();
      case MESSAGE ->
          List.of(
              field.getMessageType().getFields().stream()
                  .filter(inner -> inner.getJavaType() != FieldDescriptor.JavaType.MESSAGE)
                  .limit(field.isMapField() ? 2 : 1)
                  .map(inner -> inner.getName() + ": " + samples(inner).get(0))
                  .collect(Collectors.joining(" ", "{", "}")));
    };
  }
}
