{{/* Short enough for any suffix, and for the labels that a StatefulSet derives from its name. */}}
{{- define "belfry.name" -}}
{{- $derived := ternary .Release.Name (printf "%s-belfry" .Release.Name) (contains "belfry" .Release.Name) -}}
{{- .Values.fullnameOverride | default $derived | replace "." "-" | trunc 40 | trimSuffix "-" -}}
{{- end }}

{{/* Takes the root and a component. */}}
{{- define "belfry.selector" -}}
app.kubernetes.io/name: belfry
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Takes the root and a component. */}}
{{- define "belfry.labels" -}}
{{- $ := first . -}}
{{ include "belfry.selector" . }}
app.kubernetes.io/version: {{ $.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $.Release.Service }}
helm.sh/chart: {{ $.Chart.Name }}-{{ $.Chart.Version | replace "+" "_" }}
{{- end }}

{{/* Takes the root, a component and the suffix of the object's name. */}}
{{- define "belfry.metadata" -}}
{{- $ := first . -}}
name: {{ include "belfry.name" $ }}{{ last . }}
namespace: {{ $.Release.Namespace | quote }}
labels:
  {{- include "belfry.labels" (initial .) | nindent 2 }}
{{- end }}

{{/* The full DNS name of a Service. Takes the root and the suffix of its name. */}}
{{- define "belfry.host" -}}
{{- $ := first . -}}
{{ include "belfry.name" $ }}{{ last . }}.{{ $.Release.Namespace }}.svc.{{ $.Values.clusterDomain }}
{{- end }}

{{- define "belfry.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{- define "belfry.credentialsSecret" -}}
{{ .Values.credentials.existingSecret | default (printf "%s-credentials" (include "belfry.name" .)) }}
{{- end }}

{{- define "belfry.tlsSecret" -}}
{{ .Values.tls.existingSecret | default (printf "%s-tls" (include "belfry.name" .)) }}
{{- end }}

{{/* The labels of this release's series, as the ServiceMonitor sets them. */}}
{{- define "belfry.series" -}}
namespace="{{ .Release.Namespace }}", job="{{ include "belfry.name" . }}"
{{- end }}

{{/* The enabled worker pools by name, with their defaults filled in. */}}
{{- define "belfry.pools" -}}
{{- $pools := dict -}}
{{- range $name, $given := .Values.workers -}}
{{- $pool := mergeOverwrite (dict "queue" $name) (deepCopy $.Values.workerDefaults) (deepCopy $given) -}}
{{- if $pool.enabled }}{{ $_ := set $pools $name $pool }}{{ end -}}
{{- end -}}
{{ toYaml $pools }}
{{- end }}
