{{- $node := .Values.node }}
{{- $kafka := .Values.kafka }}
{{- $secrets := "/etc/belfry/secrets/" }}
{{- $settings := dict
  "listen" "0.0.0.0"
  "port" $node.port
  "data" "/var/lib/belfry"
  "prefix" $node.prefix
  "shards" $node.shards
  "publishers" $node.publishers
  "default-zone" $node.defaultZone
  "max-clock-skew" $node.maxClockSkew
  "log-format" .Values.logFormat
  "tls-certificate" (print $secrets "tls.crt")
  "tls-key" (print $secrets "tls.key")
  "tls-ca" (print $secrets "ca.crt")
  "access-file" "/etc/belfry/config/access.yaml"
  "cluster-secret-file" (print $secrets "cluster-secret")
  "kafka" ($kafka.servers | default (print (include "belfry.host" (list . "-kafka")) ":9092"))
  "zookeeper" (.Values.zookeeper.servers | default (include "belfry.zookeeperServers" .))
  "zookeeper-user" .Values.zookeeper.user
  "zookeeper-password-file" (print $secrets "zookeeper-password") }}

{{- $properties := dict }}
{{- if not $kafka.servers }}
{{- $properties = dict "security.protocol" "SASL_PLAINTEXT" "sasl.mechanism" "PLAIN" }}
{{- else if $kafka.caSecret }}
{{- $properties = dict "security.protocol" (ternary "SASL_SSL" "SSL" (not (empty $kafka.jaasSecret))) "ssl.truststore.type" "PEM" "ssl.truststore.location" (print $secrets "kafka-ca.crt") }}
{{- else if $kafka.jaasSecret }}
{{- $properties = dict "security.protocol" "SASL_SSL" }}
{{- end }}
{{- $_ := set $settings "kafka-properties" (mergeOverwrite $properties $kafka.properties) }}
{{- if $kafka.propertiesSecret }}
{{- $_ := set $settings "kafka-properties-file" (print $secrets "kafka.properties") }}
{{- end }}
{{- if .Values.zookeeper.caSecret }}
{{- $_ := set $settings "zookeeper-tls" true }}
{{- $_ := set $settings "zookeeper-tls-ca" (print $secrets "zookeeper-ca.crt") }}
{{- end }}
{{- if .Values.consoleIngress.enabled }}
{{- $_ := set $settings "http-hosts" .Values.consoleIngress.host }}
{{- end }}
{{- range $key, $value := $node.extraSettings }}
{{- if hasKey $settings $key }}
{{- fail (printf "node.extraSettings.%s: the chart sets this from its own values" $key) }}
{{- end }}
{{- $_ := set $settings $key $value }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "belfry.metadata" (list . "node" "") | nindent 2 }}
data:
  belfry.yaml: |
    {{- toYaml $settings | nindent 4 }}
