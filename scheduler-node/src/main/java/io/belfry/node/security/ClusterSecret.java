package io.belfry.node.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import io.belfry.client.security.SettingFile;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;

/**
 * What only the nodes know. It never travels; signatures do. The file has one secret on each line:
 * the first signs and all are accepted, so that it can be replaced without a gap.
 */
record ClusterSecret(List<HashFunction> keys) {
  private static final int MIN_LENGTH = 16;

  static ClusterSecret parse(SettingFile file, ByteString content) {
    List<String> lines =
        SettingFile.text(content).lines().map(String::strip).filter(s -> !s.isEmpty()).toList();
    if (lines.isEmpty() || lines.stream().anyMatch(line -> line.length() < MIN_LENGTH)) {
      throw file.bad("a secret has at least 16 characters; make one with `openssl rand -hex 32`");
    }
    return new ClusterSecret(
        lines.stream().map(line -> Hashing.hmacSha256(line.getBytes(UTF_8))).toList());
  }

  String sign(String text) {
    return sign(keys.get(0), text);
  }

  boolean hasSigned(String text, String signature) {
    return keys.stream()
        .anyMatch(
            key ->
                MessageDigest.isEqual(sign(key, text).getBytes(UTF_8), signature.getBytes(UTF_8)));
  }

  private static String sign(HashFunction key, String text) {
    byte[] mac = key.hashBytes(text.getBytes(UTF_8)).asBytes();
    return Base64.getUrlEncoder().withoutPadding().encodeToString(mac);
  }
}
