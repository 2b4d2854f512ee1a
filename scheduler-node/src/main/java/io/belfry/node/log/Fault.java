package io.belfry.node.log;

/** Something that is missing or unsafe in Kafka, and the command that mends it. */
public record Fault(String problem, String fix) {
  @Override
  public String toString() {
    return problem + "; fix it with: " + fix;
  }
}
