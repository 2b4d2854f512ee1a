package io.belfry.node.backup;

import com.google.common.base.Throwables;
import io.belfry.node.log.KafkaSettings;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** An export or a restore cannot go on. The message is one line with the cause and the way out. */
public final class BackupException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Whose fault it is. */
  public enum Fault {
    FILE,
    /** What the cluster holds or does. */
    CLUSTER,
    KAFKA_SILENT,
    OTHER
  }

  private final Fault fault;

  BackupException(Fault fault, String message) {
    this(fault, message, null);
  }

  BackupException(Fault fault, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.fault = fault;
  }

  /** {@code advice} is added as it is. */
  static BackupException of(KafkaSettings kafka, KafkaException e, String advice) {
    String reason = Throwables.getRootCause(e).getMessage();
    return e instanceof TimeoutException
        ? new BackupException(
            Fault.KAFKA_SILENT,
            "Kafka at " + kafka.bootstrap() + " does not answer: " + reason + advice,
            e)
        : new BackupException(
            Fault.OTHER, "Kafka at " + kafka.bootstrap() + ": " + reason + advice, e);
  }

  /** The messages of the first two hold only a path. */
  static String reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    return e instanceof AccessDeniedException
        ? "permission denied"
        : String.valueOf(e.getMessage());
  }

  public Fault fault() {
    return fault;
  }
}
