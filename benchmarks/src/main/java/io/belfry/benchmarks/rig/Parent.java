package io.belfry.benchmarks.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;

/** A child JVM's end of its link to the rig. */
public final class Parent {
  static final String ANSWER = "answer ";

  /** Answers a line from {@link Child#ask}. */
  public interface Answers {
    String to(String question) throws Exception;
  }

  private Parent() {}

  /** Says that this process is ready, answers questions, and ends it if the rig goes away. */
  @SuppressWarnings({"SystemExitOutsideMain", "CatchAndPrintStackTrace"})
  public static void serve(Answers answers) {
    System.out.println("ready");
    try (var questions = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      for (String line = questions.readLine(); line != null; line = questions.readLine()) {
        System.out.println(ANSWER + answers.to(line));
      }
    } catch (Exception e) {
      e.printStackTrace();
    }
    System.exit(1);
  }
}
