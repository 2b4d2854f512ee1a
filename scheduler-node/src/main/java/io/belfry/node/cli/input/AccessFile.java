package io.belfry.node.cli.input;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import com.google.protobuf.ByteString;
import io.belfry.node.security.Access;
import io.belfry.node.security.KeyDownload;
import io.belfry.node.security.Role;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads a node's access file. */
public final class AccessFile {
  private static final Key TOKENS = Key.list("tokens", "", "");
  private static final Key ISSUERS = Key.list("issuers", "", "");
  private static final Key GRANTS = Key.list("grants", "", "");
  private static final Key NAMESPACES = Key.list("namespaces", "", "");
  private static final Key TOPICS = Key.list("topics", "", "");
  private static final Key WHO = Key.list("who", "", "");
  private static final Key NAME = text("name");
  private static final Key SHA256 = text("sha256");
  private static final Key ROLE = text("role");
  private static final Key URL = text("url");
  private static final Key AUDIENCE = text("audience");
  private static final Key GROUPS_CLAIM = text("groups-claim");
  private static final Key JWKS_URL = text("jwks-url");
  private static final Key JWKS_FILE = text("jwks-file");
  private static final Key CA_FILE = text("ca-file");
  private static final Key TOKEN_FILE = text("token-file");
  private static final List<Key> ISSUER_KEYS =
      List.of(NAME, URL, AUDIENCE, GROUPS_CLAIM, JWKS_URL, JWKS_FILE, CA_FILE, TOKEN_FILE);

  private final Map<HashCode, String> tokens = new HashMap<>();
  private final Map<String, Access.Issuer> issuers = new LinkedHashMap<>();
  private final ImmutableListMultimap.Builder<String, Access.Grant> grants =
      ImmutableListMultimap.builder();
  private final ImmutableListMultimap.Builder<String, String> topics =
      ImmutableListMultimap.builder();

  private AccessFile() {}

  /** Throws {@link BadInput}, with the line. */
  public static Access parse(Path file, ByteString content) {
    Values top = Values.of(document(file, content), List.of(TOKENS, ISSUERS, GRANTS, NAMESPACES));
    var reader = new AccessFile();
    entries(top, TOKENS, List.of(NAME, SHA256)).forEach(reader::addToken);
    entries(top, ISSUERS, ISSUER_KEYS).forEach(reader::addIssuer);
    entries(top, GRANTS, List.of(WHO, ROLE, NAMESPACES)).forEach(reader::addGrant);
    for (Value item : top.items(NAMESPACES)) {
      mapping(item, NAMESPACES, "\"billing: {topics: [billing.*]}\"")
          .entries()
          .forEach(reader::addNamespace);
    }
    return new Access(
        Map.copyOf(reader.tokens),
        List.copyOf(reader.issuers.values()),
        reader.grants.build(),
        reader.topics.build());
  }

  /** The name of a token. Throws {@link InvalidFieldException}. */
  public static String tokenName(String text) {
    return Names.simple("name", text);
  }

  /** A namespace or {@code *}. Throws {@link InvalidFieldException}. */
  public static String namespace(String text) {
    return text.equals(Access.EVERY) ? text : Names.namespace("", text);
  }

  /** Throws {@link InvalidFieldException}. */
  public static Role role(String text) {
    return Scalars.choice(text, Maps.uniqueIndex(List.of(Role.values()), Role::toString));
  }

  private static Value.Mapping document(Path file, ByteString content) {
    var documents = new ArrayList<Value.Mapping>();
    var yaml = new YamlFile(file.toString(), content.newInput());
    try {
      yaml.forEachDocument(
          () -> documents.add(yaml.readMapping("tokens, issuers, grants and namespaces")));
    } catch (IOException e) {
      throw new BadInput(file + ": is not UTF-8 text; save it as UTF-8");
    }
    if (documents.isEmpty()) {
      throw new BadInput(file + ": is empty; `belfry token` prints the lines for a first token");
    }
    if (documents.size() > 1) {
      throw documents
          .get(1)
          .place()
          .bad("an access file has one document; remove the \"---\" above");
    }
    return documents.get(0);
  }

  private void addToken(Values entry) {
    entry.required(NAME);
    // The value is never shown: it may be the token itself, pasted by mistake.
    String hex = entry.required(SHA256).strip().toLowerCase(Locale.ROOT);
    if (!hex.matches("[0-9a-f]{64}")) {
      throw entry.bad(SHA256, "expected the 64 hexadecimal digits that `belfry token` prints");
    }
    HashCode hash = HashCode.fromString(hex);
    if (hash.equals(Access.hash(""))) {
      throw entry.bad(SHA256, "is the hash of an empty token");
    }
    String other = tokens.put(hash, entry.parsed(NAME, AccessFile::tokenName).orElseThrow());
    if (other != null) {
      throw entry.bad(SHA256, "is also that of " + quote(other));
    }
  }

  private void addIssuer(Values entry) {
    String name = entry.required(NAME);
    if (!name.matches("[A-Za-z0-9._-]{1,63}")
        || Set.of(Access.TOKEN, Access.CERTIFICATE, Access.GROUP).contains(name)) {
      throw entry.bad(NAME, "use letters, digits, '.', '_' or '-', and not token, cert or group");
    }
    if (issuers.containsKey(name)) {
      throw entry.bad(NAME, quote(name) + " is declared twice");
    }
    String url = entry.required(URL);
    if (issuers.values().stream().anyMatch(other -> other.url().equals(url))) {
      throw entry.bad(URL, "another issuer has the same");
    }
    if (entry.has(JWKS_URL) && entry.has(JWKS_FILE)) {
      throw entry.bad(JWKS_FILE, "give either it or jwks-url");
    }
    if (!entry.has(JWKS_URL) && !entry.has(JWKS_FILE)) {
      entry.parsed(URL, AccessFile::safeUrl);
    }
    issuers.put(
        name,
        new Access.Issuer(
            name,
            url,
            entry.required(AUDIENCE),
            entry.text(GROUPS_CLAIM).orElse("groups"),
            entry.parsed(JWKS_URL, AccessFile::safeUrl).orElse(null),
            entry.path(JWKS_FILE).orElse(null),
            entry.path(CA_FILE).orElse(null),
            entry.path(TOKEN_FILE).orElse(null)));
  }

  private void addGrant(Values entry) {
    entry.required(ROLE);
    List<String> namespaces = entry.each(NAMESPACES, AccessFile::namespace);
    if (namespaces.isEmpty()) {
      throw entry.bad(NAMESPACES, "name at least one, or \"*\" for all");
    }
    List<String> identities = entry.each(WHO, AccessFile::identity);
    if (identities.isEmpty()) {
      throw entry.bad(WHO, "a value is required");
    }
    var grant =
        new Access.Grant(
            entry.parsed(ROLE, AccessFile::role).orElseThrow(), Set.copyOf(namespaces));
    identities.forEach(who -> grants.put(who, grant));
  }

  /**
   * It need not be declared: a file from which a token or an issuer has been struck in haste must
   * load, or they would stay in force.
   */
  private static String identity(String text) {
    if (!text.matches("(group:[^:\\s]+|(?!group:)[^:\\s]+):\\S.*")) {
      throw new InvalidFieldException(
          "", "expected token:NAME, cert:NAME, ISSUER:SUBJECT or group:ISSUER:GROUP");
    }
    return text;
  }

  private void addNamespace(String name, Value.Entry entry) {
    try {
      namespace(name);
    } catch (InvalidFieldException e) {
      throw entry.line().bad(e.reason());
    }
    if (!Value.isNull(entry.value())) {
      var keys = mapping(entry.value(), NAMESPACES, "\"topics: [billing.*]\"");
      topics.putAll(name, Values.of(keys, List.of(TOPICS)).each(TOPICS, AccessFile::topicPattern));
    }
  }

  private static String topicPattern(String text) {
    if (!text.replace(Access.OWN_NAMESPACE, "-").matches("[A-Za-z0-9._*-]{1,249}")) {
      throw Scalars.wrong(text, "a topic, in which * stands for any text,");
    }
    String marked = text.replace(Access.OWN_NAMESPACE, "@");
    if (marked.contains("*") && marked.matches(".*([^._]@|@[^._]).*")) {
      throw new InvalidFieldException(
          "",
          "beside a *, put . or _ around {namespace}, or one namespace could match another's topics");
    }
    return text;
  }

  private static URI safeUrl(String text) {
    try {
      var url = new URI(text);
      if (KeyDownload.isSafe(url)) {
        return url;
      }
    } catch (URISyntaxException e) {
      // Refused below.
    }
    throw new InvalidFieldException("", "expected an https URL without a password");
  }

  private static List<Values> entries(Values top, Key key, List<Key> keys) {
    String example = "\"- " + keys.get(0).name() + ": ...\"";
    return top.items(key).stream()
        .map(item -> Values.of(mapping(item, key, example), keys))
        .toList();
  }

  private static Value.Mapping mapping(Value value, Key key, String example) {
    if (value instanceof Value.Mapping mapping) {
      return mapping;
    }
    throw new BadInput(value.place().of(key) + ": expected entries such as " + example);
  }

  private static Key text(String name) {
    return Key.text(name, "", "");
  }
}
