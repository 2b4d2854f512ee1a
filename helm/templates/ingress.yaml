{{- /* Two objects, because a controller's annotations give one protocol for all of an Ingress. */}}
{{- range list (list .Values.ingress "" "grpc") (list .Values.consoleIngress "-console" "http") }}
{{- $ingress := first . }}
{{- if $ingress.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "belfry.metadata" (list $ "api" (index . 1)) | nindent 2 }}
  annotations:
    {{- toYaml $ingress.annotations | nindent 4 }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote $ingress.host }}]
      secretName: {{ quote $ingress.tlsSecret }}
  rules:
    - host: {{ quote $ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "belfry.name" $ }}
                port: {name: {{ last . }}}
{{- end }}
{{- end }}
