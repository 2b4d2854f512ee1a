{{/* Refuses combinations of values that values.schema.json cannot. */}}
{{- define "belfry.check" -}}
{{- if and .Values.tls.existingSecret .Values.tls.issuerRef }}
{{- fail "tls.existingSecret and tls.issuerRef: give only one" }}
{{- end }}
{{- if and .Values.ingress.enabled (not .Values.ingress.host) }}
{{- fail "ingress.host: is required with ingress.enabled" }}
{{- end }}
{{- if and .Values.ingress.enabled (not .Values.ingress.tlsSecret) }}
{{- fail "ingress.tlsSecret: is required with ingress.enabled, since requests carry tokens" }}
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
