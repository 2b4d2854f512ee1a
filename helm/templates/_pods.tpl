{{/* What every pod has. Takes the root and the values that say where the pod may run. */}}
{{- define "belfry.podSpec" -}}
{{- $ := first . -}}
# A Service called belfry would otherwise set BELFRY_PORT.
enableServiceLinks: false
securityContext:
  {{- toYaml $.Values.podSecurityContext | nindent 2 }}
{{- with $.Values.imagePullSecrets }}
imagePullSecrets:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- range $key, $value := pick (last .) "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
{{- if $value }}
{{ toYaml (dict $key $value) }}
{{- end }}
{{- end }}
{{- end }}

{{/* What every container has. Takes the root, an image and resources. */}}
{{- define "belfry.container" -}}
{{- $ := first . -}}
image: {{ index . 1 | quote }}
imagePullPolicy: {{ $.Values.image.pullPolicy }}
securityContext:
  {{- toYaml $.Values.securityContext | nindent 2 }}
resources:
  {{- toYaml (last .) | nindent 2 }}
{{- end }}

{{/* Takes the root, a component and the constraints that replace ours, if any. */}}
{{- define "belfry.spreading" -}}
topologySpreadConstraints:
{{- if last . }}
  {{- toYaml (last .) | nindent 2 }}
{{- else }}
  {{- $selector := include "belfry.selector" (initial .) }}
  {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
  - topologyKey: {{ . }}
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels:
        {{- $selector | nindent 8 }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Takes the root, a component, the suffix of the name, and how many pods a drain may evict. */}}
{{- define "belfry.disruptionBudget" -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "belfry.metadata" (initial .) | nindent 2 }}
spec:
  maxUnavailable: {{ last . }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "belfry.selector" (slice . 0 2) | nindent 6 }}
{{- end }}

{{/* The volume "data" of a StatefulSet, as the last lines of its pod's volumes. Takes `persistence`. */}}
{{- define "belfry.dataVolume" }}
{{- if .enabled }}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests:
            storage: {{ .size }}
{{- else }}
        - name: data
          emptyDir: {}
{{- end }}
{{- end }}

{{/* A variable from the credentials. Takes the root, its name and the key. */}}
{{- define "belfry.credential" -}}
- name: {{ index . 1 }}
  valueFrom:
    secretKeyRef:
      name: {{ include "belfry.credentialsSecret" (first .) | quote }}
      key: {{ last . }}
{{- end }}

{{/* The variables by which any `belfry` command in a pod reaches the nodes. */}}
{{- define "belfry.clientEnv" -}}
- name: BELFRY_SERVER
  value: {{ include "belfry.host" (list . "") }}:{{ .Values.node.port }}
- name: BELFRY_TLS_CA
  value: /etc/belfry/client/ca.crt
- name: BELFRY_TOKEN_FILE
  value: /etc/belfry/client/token
{{- /* Once given, it also covers connecting, which on a busy host takes longer than a command waits. */}}
- name: BELFRY_REQUEST_TIMEOUT
  value: 30s
{{- end }}

{{- define "belfry.clientMounts" -}}
- {name: client, mountPath: /etc/belfry/client, readOnly: true}
- {name: tmp, mountPath: /tmp}
{{- end }}

{{/* Takes the root and the name of a token. The pod gets no other credential, and no key. */}}
{{- define "belfry.clientVolumes" -}}
- name: client
  projected:
    sources:
      - secret:
          name: {{ include "belfry.tlsSecret" (first .) | quote }}
          items: [{key: ca.crt, path: ca.crt}]
      - secret:
          name: {{ include "belfry.credentialsSecret" (first .) | quote }}
          items: [{key: {{ last . }}-token, path: token}]
- name: tmp
  emptyDir: {}
{{- end }}
