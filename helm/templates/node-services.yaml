apiVersion: v1
kind: Service
metadata:
  {{- include "belfry.metadata" (list . "api" "") | nindent 2 }}
  annotations:
    {{- toYaml .Values.service.annotations | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "belfry.selector" (list . "node") | nindent 4 }}
  ports:
    - {name: grpc, port: {{ .Values.node.port }}, targetPort: grpc, appProtocol: tls}
    - {name: http, port: {{ add1 .Values.node.port }}, targetPort: http, appProtocol: https}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "belfry.metadata" (list . "node" "-nodes") | nindent 2 }}
spec:
  clusterIP: None
  # A node becomes ready only once it has reached the others.
  publishNotReadyAddresses: true
  selector:
    {{- include "belfry.selector" (list . "node") | nindent 4 }}
  ports:
    - {name: grpc, port: {{ .Values.node.port }}, targetPort: grpc, appProtocol: tls}
    - {name: http, port: {{ add1 .Values.node.port }}, targetPort: http, appProtocol: https}
