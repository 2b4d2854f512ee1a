{{- $name := include "belfry.name" . }}
{{- $short := printf "%s.%s" $name .Release.Namespace }}
{{- /* localhost is for `kubectl port-forward`, and for commands inside a node's pod. */}}
{{- $names := list (print "*." (include "belfry.host" (list . "-nodes"))) (include "belfry.host" (list . "")) (print $short ".svc") $short $name "localhost" }}
{{- $names = concat $names (list .Values.ingress.host) .Values.tls.extraNames | compact | uniq }}
{{- $addresses := list }}
{{- $hosts := list }}
{{- range $names }}
{{- if regexMatch "^[0-9.]+$" . }}
{{- $addresses = append $addresses . }}
{{- else }}
{{- $hosts = append $hosts . }}
{{- end }}
{{- end }}
{{- if .Values.tls.issuerRef }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "belfry.metadata" (list . "node" "") | nindent 2 }}
spec:
  secretName: {{ include "belfry.tlsSecret" . }}
  commonName: {{ $name }}
  dnsNames:
    {{- toYaml $hosts | nindent 4 }}
  {{- with $addresses }}
  ipAddresses:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  usages: [digital signature, key encipherment, server auth, client auth]
  issuerRef:
    {{- toYaml .Values.tls.issuerRef | nindent 4 }}
{{- else if not .Values.tls.existingSecret }}
{{- $data := (lookup "v1" "Secret" .Release.Namespace (include "belfry.tlsSecret" .)).data | default dict }}
{{- $listed := join "," $names | b64enc }}
{{- /* New names get a new certificate from the same authority, so clients go on trusting it. */}}
{{- if ne (get $data "names") $listed }}
{{- $ca := "" }}
{{- if hasKey $data "ca.key" }}
{{- $ca = buildCustomCert (get $data "ca.crt") (get $data "ca.key") }}
{{- else }}
{{- $ca = genCA (print $name " authority") 3650 }}
{{- end }}
{{- $signed := genSignedCert $name $addresses $hosts 3650 $ca }}
{{- $data = dict "names" $listed "ca.crt" (b64enc $ca.Cert) "ca.key" (b64enc $ca.Key) "tls.crt" (b64enc $signed.Cert) "tls.key" (b64enc $signed.Key) }}
{{- end }}
apiVersion: v1
kind: Secret
type: kubernetes.io/tls
metadata:
  {{- include "belfry.metadata" (list . "node" "-tls") | nindent 2 }}
data:
  {{- toYaml $data | nindent 2 }}
{{- end }}
