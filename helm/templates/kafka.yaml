{{- if not .Values.kafka.servers }}
{{- $kafka := .Values.kafka.trial }}
{{- $name := print (include "belfry.name" .) "-kafka" }}
{{- $properties := tpl (.Files.Get "files/kafka.properties") . }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "belfry.metadata" (list . "kafka" "-kafka") | nindent 2 }}
data:
  server.properties: |
    {{- $properties | trim | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "belfry.metadata" (list . "kafka" "-kafka") | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "belfry.selector" (list . "kafka") | nindent 4 }}
  ports:
    - {name: kafka, port: 9092}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "belfry.metadata" (list . "kafka" "-kafka") | nindent 2 }}
spec:
  serviceName: {{ $name }}
  replicas: 1
  selector:
    matchLabels:
      {{- include "belfry.selector" (list . "kafka") | nindent 6 }}
  template:
    metadata:
      # Without the chart's version, so that upgrading Belfry does not restart the only broker.
      labels:
        {{- include "belfry.selector" (list . "kafka") | nindent 8 }}
      annotations:
        checksum/config: {{ sha256sum $properties | quote }}
    spec:
      {{- include "belfry.podSpec" (list . $kafka) | nindent 6 }}
      automountServiceAccountToken: false
      containers:
        - name: kafka
          {{- include "belfry.container" (list . $kafka.image $kafka.resources) | nindent 10 }}
          # The image's own start script writes to its root file system.
          command:
            - sh
            - -ec
            - |
              java kafka.tools.StorageTool format --ignore-formatted --cluster-id YmVsZnJ5LXRyaWFsLTAwMQ --config /etc/belfry/server.properties
              exec java -XX:MaxRAMPercentage=50 -XX:+ExitOnOutOfMemoryError -Dlog4j2.level=WARN kafka.Kafka /etc/belfry/server.properties
          env:
            - name: CLASSPATH
              value: /opt/kafka/libs/*
            {{- include "belfry.credential" (list . "PASSWORD" "kafka-password") | nindent 12 }}
          ports:
            - {name: kafka, containerPort: 9092}
          readinessProbe:
            tcpSocket: {port: kafka}
            periodSeconds: 5
          volumeMounts:
            - {name: config, mountPath: /etc/belfry, readOnly: true}
            - {name: data, mountPath: /var/lib/kafka/data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: {{ $name }}}
        - name: tmp
          emptyDir: {}
        {{- include "belfry.dataVolume" $kafka.persistence }}
{{- end }}
