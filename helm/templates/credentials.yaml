{{- /* One template, because the access file needs the digests of the tokens that are drawn here. */}}
{{- include "belfry.check" . }}

{{- /* The chart's own tokens, each with its roles. */}}
{{- $roles := dict
  "admin" (dict "roles" (list "admin") "namespace" "*")
  "apply" (dict "roles" (list "admin") "namespace" "*")
  "metrics" (dict "roles" (list "viewer") "namespace" "*")
  "test" (dict "roles" (list "editor" "worker") "namespace" "helm-test") }}
{{- $needed := ternary (list "metrics") list .Values.monitoring.serviceMonitor.enabled }}
{{- if .Values.apply.enabled }}{{ $needed = append $needed "apply" }}{{ end }}
{{- range $name, $pool := include "belfry.pools" . | fromYaml }}
{{- $_ := set $roles (print "worker-" $name) (dict "roles" (list "worker") "namespace" $pool.namespace) }}
{{- $needed = append $needed (print "worker-" $name) }}
{{- end }}

{{- $access := omit .Values.access "kubernetes" | deepCopy }}
{{- $known := list }}
{{- range $access.tokens }}{{ $known = append $known .name }}{{ end }}

{{- if .Values.credentials.existingSecret }}
{{- range $needed }}
{{- if not (has . $known) }}
{{- fail (printf "access.tokens: add {name: %s, sha256: DIGEST} for the key %s-token of credentials.existingSecret" . .) }}
{{- end }}
{{- end }}
{{- else }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (include "belfry.credentialsSecret" .)).data | default dict }}
{{- $data := dict }}
{{- range list "cluster-secret" "kafka-password" "zookeeper-password" }}
{{- $_ := set $data . (get $kept . | default (randAlphaNum 43 | b64enc)) }}
{{- end }}
{{- range $name, $_ := $roles }}
{{- if has $name $known }}
{{- fail (printf "access.tokens: the chart makes the token %s; choose another name, or set credentials.existingSecret" $name) }}
{{- end }}
{{- $token := get $kept (print $name "-token") | default (randAlphaNum 43 | b64enc) }}
{{- $_ := set $data (print $name "-token") $token }}
{{- $_ := set $access "tokens" (append $access.tokens (dict "name" $name "sha256" (b64dec $token | sha256sum))) }}
{{- $known = append $known $name }}
{{- end }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "belfry.metadata" (list . "node" "-credentials") | nindent 2 }}
  annotations:
    # A ZooKeeper that outlives the release lets only this password at the cluster's znodes.
    helm.sh/resource-policy: keep
data:
  {{- toYaml $data | nindent 2 }}
{{- end }}

{{- range $name, $token := $roles }}
{{- if has $name $known }}
{{- range $token.roles }}
{{- $_ := set $access "grants" (append $access.grants (dict "who" (print "token:" $name) "role" . "namespaces" (list $token.namespace))) }}
{{- end }}
{{- end }}
{{- end }}
{{- with .Values.access.kubernetes }}
{{- if .enabled }}
{{- $_ := set $access "issuers" (append $access.issuers (dict
  "name" "kubernetes" "url" .issuer "audience" .audience "jwks-url" .jwksUrl
  "ca-file" "/etc/belfry/secrets/kubernetes-ca.crt" "token-file" "/etc/belfry/secrets/kubernetes-token")) }}
{{- end }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "belfry.metadata" (list . "node" "-access") | nindent 2 }}
data:
  access.yaml: |
    {{- toYaml $access | nindent 4 }}
