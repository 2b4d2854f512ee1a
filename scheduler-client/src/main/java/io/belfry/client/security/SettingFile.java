package io.belfry.client.security;

import com.google.protobuf.ByteString;
import io.belfry.wire.InvalidFieldException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A small file that a setting names. Errors name both, and never show what the file holds. */
public record SettingFile(String setting, Path path) {
  private static final int MAX_BYTES = 4 << 20;

  /** Throws {@link InvalidFieldException}. */
  public ByteString read() {
    try (var in = Files.newInputStream(path)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw bad("is larger than the limit of 4 MiB");
      }
      return ByteString.copyFrom(bytes);
    } catch (NoSuchFileException e) {
      throw bad("no such file");
    } catch (AccessDeniedException e) {
      throw bad("permission denied");
    } catch (IOException e) {
      throw bad("cannot be read: " + e.getMessage());
    }
  }

  /** The content without a byte-order mark, or blanks and line ends around it. */
  public static String text(ByteString content) {
    return content.toStringUtf8().replace("\uFEFF", "").strip();
  }

  public InvalidFieldException bad(String reason) {
    return new InvalidFieldException(setting, path + ": " + reason);
  }
}
