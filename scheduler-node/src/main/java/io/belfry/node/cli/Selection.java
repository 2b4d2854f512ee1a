package io.belfry.node.cli;

import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Values;
import io.belfry.wire.Names;

/** The options that pick schedules out of many. */
final class Selection {
  static final String NAME_HELP = "NAMESPACE/NAME, or NAME in the namespace `default`.";
  static final String ONLY_HELP = "Only this schedule. Default: all in the namespace.";
  static final int MAX_PAGE = 1000;
  static final Key PREFIX = Key.text("prefix", "TEXT", "Only names that start with this.");
  static final Key NAMESPACE =
      Key.text("namespace", "NAME", "The namespace to look in. Default: default.").or('n');
  static final Key ALL_NAMESPACES =
      Key.toggle("all-namespaces", "Look in every namespace.").or('A');
  static final Key LABEL =
      Key.pairs("label", "labels", "Only schedules with this label. May be repeated.").or('l');

  private Selection() {}

  /** The API's namespace filter, which is empty if none was given. */
  static String namespace(Values values) {
    if (!values.isOn(ALL_NAMESPACES)) {
      return values.parsed(NAMESPACE, text -> Names.namespaceFilter("", text)).orElse("");
    }
    if (values.has(NAMESPACE)) {
      throw values.bad(NAMESPACE, "cannot go with --all-namespaces");
    }
    return Names.ALL_NAMESPACES;
  }
}
