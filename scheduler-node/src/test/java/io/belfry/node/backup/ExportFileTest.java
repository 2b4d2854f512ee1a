package io.belfry.node.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStream;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import io.belfry.core.backup.Inventory;
import io.belfry.core.shard.StateRecord;
import io.belfry.internal.v1.Definition;
import io.belfry.internal.v1.ExportHeader;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.node.backup.BackupException.Fault;
import io.belfry.v1.Schedule;
import io.belfry.wire.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportFileTest {
  /** Never write this file again: it stands for those that users have kept. */
  private static final Path FORMAT_1 = Path.of("src/test/resources/format-1.belfry");

  /** The same records in the core's fixture, whose test checks what they mean. */
  private static final Path RECORDS =
      Path.of("../scheduler-core/src/test/resources/format-1/cluster.records");

  private static final ExportHeader HEADER =
      ExportHeader.newBuilder().setId("id").setPrefix("belfry").setShards(1).build();

  @TempDir private Path folder;

  @Test
  void anExportOfFormat1IsReadWhole() throws IOException {
    var read = new ArrayList<String>();
    var hex = HexFormat.of();
    try (var file = new ExportReader(FORMAT_1)) {
      file.read(
          new ExportReader.Contents() {
            @Override
            public void state(int shard, StateRecord record) {
              String key = new String(record.key(), UTF_8);
              read.add("state " + shard + " " + key + " " + hex.formatHex(record.value()));
            }

            @Override
            public void unread(ReportBatch batch) {
              read.add("inbox " + hex.formatHex(batch.toByteArray()));
            }
          },
          fraction -> {});
    }

    assertThat(read)
        .isEqualTo(
            Files.readAllLines(RECORDS).stream()
                .filter(line -> line.startsWith("state") || line.startsWith("inbox"))
                .map(line -> line.replaceFirst("inbox \\d+ -", "inbox"))
                .toList());
    Summary summary = check(Files.readAllBytes(FORMAT_1));
    assertThat(summary.inventory()).isEqualTo(new Inventory(13, 1, 1, 4, 1));
    assertThat(summary.header().getPrefix()).isEqualTo("belfry");
    assertThat(summary.header().getShards()).isEqualTo(2);
    assertThat(Instant.ofEpochMilli(summary.header().getTimeMillis()))
        .isEqualTo("2026-03-02T00:01:00Z");
  }

  @Test
  void aFileThatIsCutShortAnywhereOrRunsOnIsRefused() throws IOException {
    byte[] whole = Files.readAllBytes(FORMAT_1);
    for (int length = 0; length < whole.length; length++) {
      assertRefused(Arrays.copyOf(whole, length), "cut short");
    }
    assertRefused(Bytes.concat(whole, whole), "damaged");
    assertRefused(Bytes.concat(whole, "more text".getBytes(UTF_8)), "damaged");
  }

  @Test
  void aFileWithAnyByteInvertedIsRefused() throws IOException {
    byte[] whole = Files.readAllBytes(FORMAT_1);
    for (int index = 0; index < whole.length; index++) {
      byte[] damaged = whole.clone();
      damaged[index] = (byte) ~damaged[index];
      assertRefused(damaged, "");
    }
  }

  @Test
  void aNewerFormatOfTheFileOrOfARecordInItIsRefusedByNumber() throws IOException {
    try (var in = new ZstdInputStream(Files.newInputStream(FORMAT_1))) {
      byte[] content = in.readAllBytes();
      content[ExportWriter.MAGIC.length] = 2;
      assertRefused(Zstd.compress(content), "is in format 2, and this Belfry reads format 1");
    }
    assertRefused(Files.readAllBytes(write("cdefault/job", new byte[] {7})), "in format 7");
    assertRefused("schedules: []\n".getBytes(UTF_8), "is not an export");
  }

  @Test
  void aPrefixUnderWhichASchedulesTopicWouldBeTheClustersOwnIsRefused() throws IOException {
    var definition =
        Definition.newBuilder()
            .setSchedule(Schedule.newBuilder().setName("default/job").setTopic("new.state"));
    Path path =
        write("ddefault/job", Bytes.concat(new byte[] {1}, definition.build().toByteArray()));

    try (var file = new ExportReader(path)) {
      assertThatThrownBy(() -> FileCheck.run(file, new Topics("new"), new Meter(line -> {})))
          .hasMessageContainingAll("default/job", "new.state", "--prefix");
    }
  }

  @Test
  void anUnfinishedExportLeavesTheEarlierOneAndNothingElse() throws IOException {
    Path file = write("p", new byte[] {1});
    byte[] earlier = Files.readAllBytes(file);

    try (var out = new ExportWriter(file, HEADER)) {
      out.state(0, new byte[] {'o'}, new byte[1 << 20]);
    }

    assertThat(file).hasBinaryContent(earlier);
    assertThat(folder.toFile().list()).containsExactly("export");
  }

  @Test
  void onlyItsOwnerCanReadIt() throws IOException {
    assumeTrue(folder.getFileSystem().supportedFileAttributeViews().contains("posix"));

    assertThat(Files.getPosixFilePermissions(write("p", new byte[] {1})))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void compactionKeepsTheLastValueOfEachKeyThatIsNotDeleted() throws IOException {
    var random = new Random(1);
    var expected = new HashMap<Byte, ByteString>();
    var kept = new HashMap<Byte, ByteString>();
    try (var compactor = new Compactor(folder.resolve("export"))) {
      for (int i = 0; i < 2_000; i++) {
        byte key = (byte) random.nextInt(256);
        byte[] value = new byte[random.nextInt(random.nextInt(50) == 0 ? 200_000 : 100)];
        random.nextBytes(value);
        boolean deletes = random.nextInt(4) == 0;
        compactor.add(new StateRecord(new byte[] {key}, deletes ? null : value));
        expected.compute(key, (same, old) -> deletes ? null : ByteString.copyFrom(value));
      }
      compactor.drainTo(
          (key, value) -> assertThat(kept.put(key[0], ByteString.copyFrom(value))).isNull());
    }

    assertThat(kept).isEqualTo(expected);
    assertThat(folder).isEmptyDirectory();
  }

  private Path write(String key, byte[] value) throws IOException {
    Path file = folder.resolve("export");
    try (var out = new ExportWriter(file, HEADER)) {
      out.state(0, key.getBytes(UTF_8), value);
      out.finish();
    }
    return file;
  }

  private Summary check(byte[] content) throws IOException {
    return Restore.check(Files.write(folder.resolve("checked"), content), line -> {});
  }

  private void assertRefused(byte[] content, String reason) {
    assertThatThrownBy(() -> check(content), "%d bytes", content.length)
        .hasMessageContaining(reason)
        .isInstanceOfSatisfying(
            BackupException.class, e -> assertThat(e.fault()).isEqualTo(Fault.FILE));
  }
}
