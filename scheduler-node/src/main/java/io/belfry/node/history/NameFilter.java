package io.belfry.node.history;

import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import java.util.Optional;

/**
 * The schedules that a watch or a search is about.
 *
 * @param name without its namespace; empty for all
 */
record NameFilter(String namespace, String name, String prefix) {
  static NameFilter of(String namespaceField, String name, String prefix) {
    String namespace = Names.namespaceFilter("namespace", namespaceField);
    if (name.contains("/")) {
      String own = Names.namespaceOf(Names.full("name", name));
      if (!namespaceField.isEmpty() && !Names.matches(name, namespace, "")) {
        throw new InvalidFieldException(
            "name", quote(name) + " is not in the namespace " + quote(namespace));
      }
      return new NameFilter(own, name.substring(own.length() + 1), prefix);
    }
    return new NameFilter(namespace, name.isEmpty() ? name : Names.simple("name", name), prefix);
  }

  /** The full name of the only schedule that can match, if there is just one. */
  Optional<String> single() {
    return name.isEmpty() || namespace.equals(Names.ALL_NAMESPACES)
        ? Optional.empty()
        : Optional.of(namespace + "/" + name);
  }

  boolean matches(String fullName) {
    return Names.matches(fullName, namespace, prefix)
        && (name.isEmpty() || fullName.substring(fullName.indexOf('/') + 1).equals(name));
  }
}
