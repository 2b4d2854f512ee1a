package io.belfry.node.backup;

import com.github.luben.zstd.ZstdInputStream;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.ExtensionRegistryLite;
import io.belfry.core.shard.StateRecord;
import io.belfry.core.shard.UnreadableStateException;
import io.belfry.internal.v1.ExportEntry;
import io.belfry.internal.v1.ExportHeader;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.node.backup.BackupException.Fault;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.DoubleConsumer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Reads the file of {@code export.proto}, as often as needed and even if it is replaced. */
final class ExportReader implements AutoCloseable {
  /** Kafka's records are far smaller. It keeps a damaged length from taking the heap. */
  private static final int MAX_ENTRY_BYTES = 16 << 20;

  private static final int BUFFER_BYTES = 1 << 16;
  private static final int ENTRIES_PER_REPORT = 4_096;

  /** Takes what a file holds, in its order. */
  interface Contents {
    void state(int shard, StateRecord record);

    void unread(ReportBatch batch);
  }

  private final Path file;
  private final FileChannel channel;

  ExportReader(Path file) {
    this.file = file;
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw bad("is not a plain file", null);
    }
    try {
      channel = FileChannel.open(file);
    } catch (IOException e) {
      throw bad(BackupException.reason(e), e);
    }
  }

  ExportHeader header() {
    try (var bytes = open()) {
      return readHeader(CodedInputStream.newInstance(bytes));
    } catch (IOException e) {
      throw bad("is not an export of Belfry's, or is cut short or damaged: " + e.getMessage(), e);
    }
  }

  /** Only a read that returns has seen the checksum: until then, nothing is to be trusted. */
  void read(Contents contents, DoubleConsumer fraction) {
    try (var bytes = open()) {
      var in = CodedInputStream.newInstance(bytes, BUFFER_BYTES);
      readHeader(in);
      long count = 0;
      ExportEntry entry = next(in);
      for (; !entry.hasEnd(); entry = next(in)) {
        hand(entry, contents);
        if (++count % ENTRIES_PER_REPORT == 0) {
          fraction.accept((double) channel.position() / channel.size());
        }
      }
      if (entry.getEnd() != count || !in.isAtEnd()) {
        throw new IOException("its end is not where it should be");
      }
    } catch (IOException e) {
      throw bad("is cut short or damaged: " + e.getMessage(), e);
    } catch (UnreadableStateException e) {
      throw bad("cannot be read: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    Utils.closeQuietly(channel, "an export file");
  }

  private InputStream open() throws IOException {
    return new ZstdInputStream(
        new FilterInputStream(Channels.newInputStream(channel.position(0))) {
          @Override
          public void close() {
            // The channel is read again.
          }
        });
  }

  private ExportHeader readHeader(CodedInputStream in) throws IOException {
    in.setSizeLimit(MAX_ENTRY_BYTES);
    if (!Arrays.equals(in.readRawBytes(ExportWriter.MAGIC.length), ExportWriter.MAGIC)) {
      throw new IOException("it does not start as one");
    }
    int format = Byte.toUnsignedInt(in.readRawByte());
    if (format != ExportWriter.FORMAT) {
      throw bad(
          "is in format %d, and this Belfry reads format %d; restore it with the version that wrote it"
              .formatted(format, ExportWriter.FORMAT),
          null);
    }
    ExportHeader header = next(in).getHeader();
    if (header.getId().isEmpty() || header.getShards() < 1) {
      throw new IOException("it has no header");
    }
    return header;
  }

  private static ExportEntry next(CodedInputStream in) throws IOException {
    in.resetSizeCounter();
    return in.readMessage(ExportEntry.parser(), ExtensionRegistryLite.getEmptyRegistry());
  }

  private static void hand(ExportEntry entry, Contents contents) throws IOException {
    if (entry.hasState() && entry.getState().getShard() >= 0) {
      var state = entry.getState();
      contents.state(
          state.getShard(),
          new StateRecord(state.getKey().toByteArray(), state.getValue().toByteArray()));
    } else if (entry.hasUnread()) {
      contents.unread(entry.getUnread());
    } else {
      throw new IOException("an entry is of an unknown kind");
    }
  }

  private BackupException bad(String reason, @Nullable Throwable cause) {
    return new BackupException(Fault.FILE, file + ": " + reason, cause);
  }
}
