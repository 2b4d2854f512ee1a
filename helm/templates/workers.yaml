{{- range $name, $pool := include "belfry.pools" . | fromYaml }}
{{- $component := print "worker-" $name }}
{{- $suffix := print "-" $component }}
{{- $fullName := print (include "belfry.name" $) $suffix }}
{{- $container := include "belfry.container" (list $ ($pool.image | default (include "belfry.image" $)) $pool.resources) }}
{{- $settings := toYaml (dict
  "namespace" $pool.namespace
  "queue" $pool.queue
  "concurrency" $pool.concurrency
  "drain-timeout" (printf "%ds" (int $pool.drainSeconds))
  "log-format" $.Values.logFormat
  "handlers" $pool.handlers) }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "belfry.metadata" (list $ $component $suffix) | nindent 2 }}
data:
  worker.yaml: |
    {{- $settings | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "belfry.metadata" (list $ $component $suffix) | nindent 2 }}
spec:
  {{- if not $pool.autoscaling.enabled }}
  replicas: {{ int $pool.replicas }}
  {{- end }}
  # A worker has no port to probe. One with bad settings ends before this, and halts the rollout.
  minReadySeconds: 15
  selector:
    matchLabels:
      {{- include "belfry.selector" (list $ $component) | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "belfry.labels" (list $ $component) | fromYaml) $pool.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- merge (dict "checksum/config" (sha256sum $settings)) $pool.podAnnotations | toYaml | nindent 8 }}
    spec:
      {{- include "belfry.podSpec" (list $ $pool) | nindent 6 }}
      {{- include "belfry.spreading" (list $ $component $pool.topologySpreadConstraints) | nindent 6 }}
      {{- if $pool.serviceAccountName }}
      serviceAccountName: {{ quote $pool.serviceAccountName }}
      {{- else }}
      automountServiceAccountToken: false
      {{- end }}
      # The pod's pause process then reaps the orphans of commands.
      shareProcessNamespace: true
      # After the drain, a command has up to 25 s between SIGTERM and SIGKILL.
      terminationGracePeriodSeconds: {{ add (int $pool.drainSeconds) 35 }}
      initContainers:
        - name: await-nodes
          {{- $container | nindent 10 }}
          command: [sh, -c, "until belfry cluster >/dev/null; do sleep 3; done"]
          env:
            {{- include "belfry.clientEnv" $ | nindent 12 }}
          volumeMounts:
            {{- include "belfry.clientMounts" $ | nindent 12 }}
      containers:
        - name: worker
          {{- $container | nindent 10 }}
          args: [worker, --config, /etc/belfry/config/worker.yaml]
          env:
            {{- include "belfry.clientEnv" $ | nindent 12 }}
            {{- with $pool.javaOptions }}
            - name: BELFRY_SERVER_JAVA_OPTS
              value: {{ quote . }}
            {{- end }}
            {{- with $pool.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          volumeMounts:
            - {name: config, mountPath: /etc/belfry/config, readOnly: true}
            {{- include "belfry.clientMounts" $ | nindent 12 }}
            {{- with $pool.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: {{ $fullName }}}
        {{- include "belfry.clientVolumes" (list $ $component) | nindent 8 }}
        {{- with $pool.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
---
{{ include "belfry.disruptionBudget" (list $ $component $suffix 1) }}
{{- end }}
