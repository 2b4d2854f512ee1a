{{/* Refuses combinations of values that values.schema.json cannot. */}}
{{- define "belfry.check" -}}
{{- if and .Values.tls.existingSecret .Values.tls.issuerRef }}
{{- fail "tls.existingSecret and tls.issuerRef: give only one" }}
{{- end }}
{{- range $key, $ingress := pick .Values "ingress" "consoleIngress" }}
{{- if and $ingress.enabled (not $ingress.host) }}
{{- fail (printf "%s.host: is required with %s.enabled" $key $key) }}
{{- end }}
{{- if and $ingress.enabled (not $ingress.tlsSecret) }}
{{- fail (printf "%s.tlsSecret: is required with %s.enabled, since requests carry tokens" $key $key) }}
{{- end }}
{{- end }}
{{- with .Values.apply }}
{{- if and (not .enabled) (or .schedules .calendars .queues) }}
{{- fail "apply.enabled: must be true for apply's schedules, calendars and queues to count" }}
{{- end }}
{{- end }}
{{- range $key := list "caSecret" "jaasSecret" "propertiesSecret" }}
{{- if and (get $.Values.kafka $key) (not $.Values.kafka.servers) }}
{{- fail (printf "kafka.%s: is for your own brokers; name them in kafka.servers" $key) }}
{{- end }}
{{- end }}
{{- if and .Values.zookeeper.caSecret (not .Values.zookeeper.servers) }}
{{- fail "zookeeper.caSecret: is for your own servers; name them in zookeeper.servers" }}
{{- end }}
{{- range $name, $pool := include "belfry.pools" . | fromYaml }}
{{- if and $pool.autoscaling.enabled (not $.Values.monitoring.prometheusUrl) }}
{{- fail (printf "monitoring.prometheusUrl: is required with workers.%s.autoscaling" $name) }}
{{- end }}
{{- if and $pool.autoscaling.enabled (not $.Values.monitoring.serviceMonitor.enabled) }}
{{- fail (printf "monitoring.serviceMonitor.enabled: is required with workers.%s.autoscaling" $name) }}
{{- end }}
{{- if gt (int $pool.autoscaling.minReplicas) (int $pool.autoscaling.maxReplicas) }}
{{- fail (printf "workers.%s.autoscaling.minReplicas: is above maxReplicas" $name) }}
{{- end }}
{{- end }}
{{- end }}
