package io.belfry.node.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.github.luben.zstd.ZstdOutputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UnsafeByteOperations;
import io.belfry.internal.v1.ExportEntry;
import io.belfry.internal.v1.ExportHeader;
import io.belfry.internal.v1.ExportedState;
import io.belfry.internal.v1.ReportBatch;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.apache.kafka.common.utils.Utils;

/** Writes the file of {@code export.proto}. It gets its name only once it is whole and on disk. */
final class ExportWriter implements AutoCloseable {
  static final byte[] MAGIC = "belfry export\n".getBytes(US_ASCII);
  static final int FORMAT = 1;

  private static final int COMPRESSION_LEVEL = 1;
  private static final int BUFFER_BYTES = 1 << 16;

  private final Path file;
  private final Path unfinished;
  private final FileChannel channel;
  private final ZstdOutputStream compressor;
  private final CodedOutputStream out;
  private long count;

  ExportWriter(Path file, ExportHeader header) throws IOException {
    this.file = file;
    unfinished = newPrivateFile(file);
    unfinished.toFile().deleteOnExit();
    channel = FileChannel.open(unfinished, StandardOpenOption.WRITE);
    compressor = new ZstdOutputStream(Channels.newOutputStream(channel), COMPRESSION_LEVEL);
    compressor.setChecksum(true).setCloseFrameOnFlush(true);
    out = CodedOutputStream.newInstance(compressor, BUFFER_BYTES);
    out.writeRawBytes(MAGIC);
    out.writeRawByte(FORMAT);
    out.writeMessageNoTag(ExportEntry.newBuilder().setHeader(header).build());
  }

  /** An empty file in the same folder, which only this user can read. */
  static Path newPrivateFile(Path beside) throws IOException {
    return Files.createTempFile(folderOf(beside), ".belfry-export-", ".part");
  }

  void state(int shard, byte[] key, byte[] value) throws IOException {
    var state =
        ExportedState.newBuilder()
            .setShard(shard)
            .setKey(UnsafeByteOperations.unsafeWrap(key))
            .setValue(UnsafeByteOperations.unsafeWrap(value));
    add(ExportEntry.newBuilder().setState(state));
  }

  void unread(ReportBatch batch) throws IOException {
    add(ExportEntry.newBuilder().setUnread(batch));
  }

  /** Replaces any file of that name. */
  void finish() throws IOException {
    out.writeMessageNoTag(ExportEntry.newBuilder().setEnd(count).build());
    out.flush();
    compressor.flush();
    channel.force(true);
    compressor.close();
    Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
    Utils.flushDir(folderOf(file));
  }

  @Override
  public void close() throws IOException {
    try (compressor) {
      Files.deleteIfExists(unfinished);
    }
  }

  private void add(ExportEntry.Builder entry) throws IOException {
    out.writeMessageNoTag(entry.build());
    count++;
  }

  private static Path folderOf(Path file) {
    return file.toAbsolutePath().resolveSibling(".");
  }
}
