package io.belfry.benchmarks.evidence;

/**
 * A line of the clients' journal. A change is noted when it is first sent and again when it ends.
 * Each schedule has one client, which sends one thing at a time.
 *
 * @param id grows with each request and reading
 * @param plan what the schedule is to be afterwards
 * @param detail the error, if it ended in one
 */
public record Request(
    long id,
    String schedule,
    Action action,
    Plan plan,
    Outcome outcome,
    long sent,
    long ended,
    String detail) {

  /** What it asks for. CREATE, EDIT and RETIME set the payload to the request's {@link #tag}. */
  public enum Action {
    CREATE,
    EDIT,
    RETIME,
    PAUSE,
    RESUME,
    DELETE
  }

  /** What the client knows. */
  public enum Outcome {
    SENT,
    ACKNOWLEDGED,
    /** The client gave up. It may take effect, once, at any later time. */
    UNKNOWN,
    REFUSED
  }

  /** Its request id, and the actor that history is to record. */
  public String tag() {
    return "request-" + id;
  }

  public Request end(Outcome how, long when, String error) {
    return new Request(id, schedule, action, plan, how, sent, when, error);
  }
}
