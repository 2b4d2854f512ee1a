package io.belfry.benchmarks.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * A file of JSON lines, named after their type and their writer. Nothing is buffered, so a line
 * outlives a process that is killed.
 */
public final class Notebook<T> implements AutoCloseable {
  private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

  private final OutputStream out;

  public Notebook(Path folder, Class<T> type) throws IOException {
    String name = type.getSimpleName() + "-" + ProcessHandle.current().pid() + ".jsonl";
    out = new FileOutputStream(Files.createDirectories(in(folder)).resolve(name).toFile(), true);
  }

  public void add(T line) {
    addAll(List.of(line));
  }

  public synchronized void addAll(List<T> lines) {
    var text = new StringBuilder();
    lines.forEach(line -> text.append(GSON.toJson(line)).append('\n'));
    try {
      out.write(text.toString().getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    out.close();
  }

  /** Reads the whole lines of every writer, also while they write. */
  static <T> void read(Path folder, Class<T> type, Consumer<T> each) throws IOException {
    try (var files = Files.newDirectoryStream(in(folder), type.getSimpleName() + "-*.jsonl")) {
      for (Path file : files) {
        try (var whole = ByteStreams.limit(Files.newInputStream(file), endOfLastLine(file))) {
          new BufferedReader(new InputStreamReader(whole, UTF_8))
              .lines()
              .forEach(line -> each.accept(GSON.fromJson(line, type)));
        }
      }
    }
  }

  static Path in(Path folder) {
    return folder.resolve("evidence");
  }

  private static long endOfLastLine(Path file) throws IOException {
    try (var bytes = new RandomAccessFile(file.toFile(), "r")) {
      for (long end = bytes.length(); end > 0; end--) {
        bytes.seek(end - 1);
        if (bytes.read() == '\n') {
          return end;
        }
      }
      return 0;
    }
  }
}
