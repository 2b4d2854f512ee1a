{{- range $name, $pool := include "belfry.pools" . | fromYaml }}
{{- if $pool.autoscaling.enabled }}
{{- $series := printf "{%s, queue=\"%s/%s\"}" (include "belfry.series" $) $pool.namespace $pool.queue }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "belfry.metadata" (list $ (print "worker-" $name) (print "-worker-" $name)) | nindent 2 }}
spec:
  scaleTargetRef:
    name: {{ include "belfry.name" $ }}-worker-{{ $name }}
  minReplicaCount: {{ int $pool.autoscaling.minReplicas }}
  maxReplicaCount: {{ int $pool.autoscaling.maxReplicas }}
  triggers:
    - type: prometheus
      metadata:
        serverAddress: {{ quote $.Values.monitoring.prometheusUrl }}
        # Running attempts count too, or an empty backlog would take away the pods that run them.
        query: {{ printf "sum(belfry_queue_backlog%s + belfry_queue_running%s)" $series $series | quote }}
        threshold: {{ int $pool.concurrency | quote }}
{{- end }}
{{- end }}
