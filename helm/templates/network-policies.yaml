{{- /* Only what comes in is limited: brokers, issuers and handlers' targets may be anywhere. */}}
{{- if .Values.networkPolicy.enabled }}
{{- $nodes := dict "podSelector" (dict "matchLabels" (include "belfry.selector" (list . "node") | fromYaml)) }}
{{- $release := dict "podSelector" (dict "matchLabels" (omit $nodes.podSelector.matchLabels "app.kubernetes.io/component")) }}
{{- $rules := dict "node" (list (dict "ports" (list (dict "port" "grpc")) "from" (prepend .Values.networkPolicy.grpcFrom $release))) }}
{{- /* A rule with no peers would let everybody in. */}}
{{- with .Values.networkPolicy.httpFrom }}
{{- $_ := set $rules "node" (append $rules.node (dict "ports" (list (dict "port" "http")) "from" .)) }}
{{- end }}
{{- range $name, $_ := include "belfry.pools" . | fromYaml }}
{{- $_ := set $rules (print "worker-" $name) list }}
{{- end }}
{{- if not .Values.kafka.servers }}
{{- $brokers := dict "podSelector" (dict "matchLabels" (include "belfry.selector" (list . "kafka") | fromYaml)) }}
{{- $consumers := dict "podSelector" (dict "matchLabels" (dict (print (include "belfry.name" .) "-kafka-client") "true")) }}
{{- $_ := set $rules "kafka" (list (dict "ports" (list (dict "port" "kafka")) "from" (list $nodes $brokers $consumers))) }}
{{- end }}
{{- if not .Values.zookeeper.servers }}
{{- $peers := dict "podSelector" (dict "matchLabels" (include "belfry.selector" (list . "zookeeper") | fromYaml)) }}
{{- $_ := set $rules "zookeeper" (list
  (dict "ports" (list (dict "port" "client")) "from" (list $nodes))
  (dict "ports" (list (dict "port" "quorum") (dict "port" "election")) "from" (list $peers))) }}
{{- end }}
{{- range $component, $ingress := $rules }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "belfry.metadata" (list $ $component (print "-" $component)) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "belfry.selector" (list $ $component) | nindent 6 }}
  policyTypes: [Ingress]
  {{- with $ingress }}
  ingress:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}
