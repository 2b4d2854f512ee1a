package io.belfry.node.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.belfry.client.worker.Handler;
import io.belfry.client.worker.LocalAttempt;
import io.belfry.internal.v1.Report;
import io.belfry.node.testing.Eventually;
import io.belfry.wire.FiringHeaders;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One attempt at a firing, made on a thread of its own as a worker would. */
public final class SampleRun {
  static final String ID = "0123456789abcdef0123456789abcdef";
  static final String TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

  private final Map<String, String> headers = new HashMap<>();
  private final CompletableFuture<Report> report = new CompletableFuture<>();
  private byte[] payload = {};
  private LocalAttempt attempt;
  private Thread thread;

  public SampleRun() {
    headers.put(FiringHeaders.SPEC_VERSION, "1.0");
    headers.put(FiringHeaders.TYPE, "io.belfry.firing");
    headers.put(FiringHeaders.SOURCE, "/belfry/belfry");
    headers.put(FiringHeaders.ID, ID);
    headers.put(FiringHeaders.SUBJECT, "billing/invoices");
    headers.put(FiringHeaders.TIME, "2027-03-01T04:17:09Z");
    headers.put(FiringHeaders.NOMINAL_TIME, "2027-03-01T04:17:00Z");
    headers.put(FiringHeaders.REVISION, "7");
    headers.put(FiringHeaders.ZONE, "Europe/Zurich");
    headers.put(FiringHeaders.HANDLER, "job");
    headers.put(FiringHeaders.ATTEMPT, "2");
  }

  SampleRun header(String name, String value) {
    headers.put(name, value);
    return this;
  }

  SampleRun payload(byte[] bytes) {
    payload = bytes;
    return this;
  }

  SampleRun payload(String text) {
    return payload(text.getBytes(UTF_8));
  }

  public SampleRun start(Handler handler) {
    attempt = new LocalAttempt(headers, payload, progress -> {});
    thread =
        new Thread(() -> report.complete(attempt.run(Map.of("job", handler), Clock.systemUTC())));
    thread.setDaemon(true);
    thread.start();
    return this;
  }

  /** As after a cancel or a timeout. */
  Report stop() {
    attempt.requestStop("stopped");
    thread.interrupt();
    return report();
  }

  public Report report() {
    return report.orTimeout(Eventually.PATIENCE.toSeconds(), SECONDS).join();
  }
}
