package io.belfry.node.history;

import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.api.Caller;
import io.belfry.api.Scope;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import java.util.List;
import java.util.Optional;

/**
 * The schedules that a watch or a search is about.
 *
 * @param name without its namespace; empty for all
 */
record NameFilter(String namespace, String name, String prefix, Scope scope) {
  NameFilter {
    scope.checkFilter(namespace);
  }

  /** For the request that is being served, whose caller must be allowed the namespace. */
  static NameFilter of(String namespaceField, String name, String prefix) {
    Scope scope = Caller.current().scope();
    String namespace = Names.namespaceFilter("namespace", namespaceField);
    if (name.contains("/")) {
      String own = Names.namespaceOf(Names.full("name", name));
      if (!namespaceField.isEmpty() && !Names.matches(name, namespace, "")) {
        throw new InvalidFieldException(
            "name", quote(name) + " is not in the namespace " + quote(namespace));
      }
      return new NameFilter(own, name.substring(own.length() + 1), prefix, scope);
    }
    return new NameFilter(
        namespace, name.isEmpty() ? name : Names.simple("name", name), prefix, scope);
  }

  /** The full name of the only schedule that can match, if there is just one. */
  Optional<String> single() {
    return name.isEmpty() || namespace.equals(Names.ALL_NAMESPACES)
        ? Optional.empty()
        : Optional.of(namespace + "/" + name);
  }

  /** The namespaces to search, or just {@link Names#ALL_NAMESPACES}. */
  List<String> namespaces() {
    return scope.narrow(namespace);
  }

  boolean matches(String fullName) {
    return Names.matches(fullName, namespace, prefix)
        && scope.includes(fullName)
        && (name.isEmpty() || fullName.substring(fullName.indexOf('/') + 1).equals(name));
  }
}
