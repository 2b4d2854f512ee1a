package io.belfry.node.importers;

import java.util.Comparator;

/** What Quartz calls a job or a trigger. */
record QuartzKey(String group, String name) implements Comparable<QuartzKey> {
  private static final Comparator<QuartzKey> ORDER =
      Comparator.comparing(QuartzKey::group).thenComparing(QuartzKey::name);

  /** Its name, after its group unless that is the default one. */
  String shortName() {
    return group.equals("DEFAULT") ? name : toString();
  }

  @Override
  public int compareTo(QuartzKey other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return group + "." + name;
  }
}
