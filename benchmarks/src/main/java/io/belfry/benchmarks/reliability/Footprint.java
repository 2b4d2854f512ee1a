package io.belfry.benchmarks.reliability;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.testbed.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What the largest of some JVMs takes.
 *
 * @param heap the bytes that are left after a full collection
 * @param resident the bytes of the whole process
 */
record Footprint(long heap, long resident, long threads) {
  private static final Pattern HEAP = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");
  private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s+(\\d+) kB");
  private static final Pattern THREADS = Pattern.compile("Threads:\\s+(\\d+)");

  static Footprint of(List<Member> members) throws IOException, InterruptedException {
    long heap = 0;
    long resident = 0;
    long threads = 0;
    for (Member member : members) {
      member.checkAlive();
      String status = Files.readString(member.status());
      resident = Math.max(resident, 1024 * number(RESIDENT, status));
      threads = Math.max(threads, number(THREADS, status));
      heap = Math.max(heap, number(HEAP, member.diagnose("GC.class_histogram")));
    }
    return new Footprint(heap, resident, threads);
  }

  private static long number(Pattern pattern, String text) {
    var matcher = pattern.matcher(text);
    if (!matcher.find()) {
      throw new BenchmarkFailure("cannot find " + pattern + " in: " + text);
    }
    return Long.parseLong(matcher.group(1));
  }
}
