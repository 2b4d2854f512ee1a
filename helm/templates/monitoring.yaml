{{- $monitoring := .Values.monitoring }}
{{- $metadata := include "belfry.metadata" (list . "node" "") | fromYaml }}
{{- if $monitoring.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- merge (deepCopy $metadata) (pick $monitoring.serviceMonitor "labels") | toYaml | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "belfry.selector" (list . "node") | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
      scheme: https
      interval: {{ $monitoring.serviceMonitor.interval }}
      authorization:
        credentials: {name: {{ include "belfry.credentialsSecret" . | quote }}, key: metrics-token}
      tlsConfig:
        serverName: {{ include "belfry.host" (list . "") }}
        ca:
          secret: {name: {{ include "belfry.tlsSecret" . | quote }}, key: ca.crt}
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ $metadata.name }}}
{{- end }}
{{- if $monitoring.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- merge (deepCopy $metadata) (pick $monitoring.prometheusRule "labels") | toYaml | nindent 2 }}
spec:
  {{- .Files.Get "files/alerts.yaml"
    | replace "job=\"belfry\"" (include "belfry.series" .)
    | replace "docs/runbooks.md" $monitoring.prometheusRule.runbookUrl
    | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- if $monitoring.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- merge (dict "name" (print $metadata.name "-dashboard")) $metadata (pick $monitoring.dashboard "labels") | toYaml | nindent 2 }}
data:
  belfry.json: |
    {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
