{{- $node := .Values.node }}
{{- $name := include "belfry.name" . }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "belfry.metadata" (list . "node" "") | nindent 2 }}
spec:
  serviceName: {{ $name }}-nodes
  replicas: {{ $node.replicas }}
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "belfry.selector" (list . "node") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "belfry.labels" (list . "node") | fromYaml) $node.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- $checksum := include (print .Template.BasePath "/node-config.yaml") . | sha256sum }}
        {{- merge (dict "checksum/config" $checksum) $node.podAnnotations | toYaml | nindent 8 }}
    spec:
      {{- include "belfry.podSpec" (list . $node) | nindent 6 }}
      {{- include "belfry.spreading" (list . "node" $node.topologySpreadConstraints) | nindent 6 }}
      serviceAccountName: {{ $name }}
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 45
      containers:
        - name: node
          {{- include "belfry.container" (list . (include "belfry.image" .) $node.resources) | nindent 10 }}
          args: [node, --config, /etc/belfry/config/belfry.yaml]
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: BELFRY_ADVERTISE
              value: $(POD_NAME).{{ include "belfry.host" (list . "-nodes") }}
            # A pod keeps its name but not its address, and both Java and gRPC cache that for 30 s.
            - name: BELFRY_SERVER_JAVA_OPTS
              value: {{ print "-Dsun.net.inetaddr.ttl=2 -Dnetworkaddress.cache.ttl=2 " $node.javaOptions | trim | quote }}
            {{- if not .Values.kafka.servers }}
            {{- include "belfry.credential" (list . "KAFKA_PASSWORD" "kafka-password") | nindent 12 }}
            - name: BELFRY_KAFKA_PROPERTY
              value: sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="belfry" password="$(KAFKA_PASSWORD)";
            {{- else if .Values.kafka.jaasSecret }}
            - name: KAFKA_JAAS
              valueFrom:
                secretKeyRef:
                  {{- toYaml .Values.kafka.jaasSecret | nindent 18 }}
            - name: BELFRY_KAFKA_PROPERTY
              value: sasl.jaas.config=$(KAFKA_JAAS)
            {{- end }}
            # For client commands under `kubectl exec`. Whoever may do that can read the cluster's secret too.
            - name: BELFRY_SERVER
              value: localhost:{{ $node.port }}
            - name: BELFRY_TLS_CA
              value: /etc/belfry/secrets/ca.crt
            - name: BELFRY_TOKEN_FILE
              value: /etc/belfry/secrets/admin-token
            - name: BELFRY_REQUEST_TIMEOUT
              value: 30s
            {{- with $node.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: grpc, containerPort: {{ $node.port }}}
            - {name: http, containerPort: {{ add1 $node.port }}}
          # Only readiness depends on Kafka and ZooKeeper: a restart would not bring them back.
          startupProbe:
            httpGet: {path: /livez, port: http, scheme: HTTPS}
            periodSeconds: 2
            timeoutSeconds: 3
            failureThreshold: 90
          readinessProbe:
            httpGet: {path: /readyz, port: http, scheme: HTTPS}
            # Lets DNS learn a new pod's address before the next pod hands its shards over. Drains
            # would ignore minReadySeconds, and so would older controllers with parallel pods.
            initialDelaySeconds: 30
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 2
          livenessProbe:
            httpGet: {path: /livez, port: http, scheme: HTTPS}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # The Service drops the pod first. Then SIGTERM makes the node hand its shards over.
            preStop:
              exec:
                command: [sleep, "5"]
          volumeMounts:
            - {name: config, mountPath: /etc/belfry/config, readOnly: true}
            - {name: secrets, mountPath: /etc/belfry/secrets, readOnly: true}
            - {name: data, mountPath: /var/lib/belfry}
            - {name: tmp, mountPath: /tmp}
            {{- with $node.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: config
          projected:
            sources:
              - configMap: {name: {{ $name }}}
              - configMap: {name: {{ $name }}-access}
        - name: secrets
          projected:
            sources:
              - secret:
                  name: {{ include "belfry.tlsSecret" . | quote }}
                  items:
                    - {key: tls.crt, path: tls.crt}
                    - {key: tls.key, path: tls.key}
                    - {key: ca.crt, path: ca.crt}
              - secret:
                  name: {{ include "belfry.credentialsSecret" . | quote }}
                  items:
                    - {key: cluster-secret, path: cluster-secret}
                    - {key: zookeeper-password, path: zookeeper-password}
              - secret:
                  name: {{ include "belfry.credentialsSecret" . | quote }}
                  items: [{key: admin-token, path: admin-token}]
                  optional: true
              {{- range $path, $secret := dict "kafka-ca.crt" .Values.kafka.caSecret "kafka.properties" .Values.kafka.propertiesSecret "zookeeper-ca.crt" .Values.zookeeper.caSecret }}
              {{- with $secret }}
              - secret:
                  name: {{ quote .name }}
                  items: [{key: {{ quote .key }}, path: {{ $path }}}]
              {{- end }}
              {{- end }}
              {{- if .Values.access.kubernetes.enabled }}
              # For reading the API server's signing keys, which any service account may.
              - serviceAccountToken: {path: kubernetes-token}
              - configMap:
                  name: kube-root-ca.crt
                  items: [{key: ca.crt, path: kubernetes-ca.crt}]
              {{- end }}
        - name: tmp
          emptyDir: {}
        {{- with $node.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
        {{- include "belfry.dataVolume" $node.persistence }}
---
{{ include "belfry.disruptionBudget" (list . "node" "" $node.maxUnavailable) }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "belfry.metadata" (list . "node" "") | nindent 2 }}
  annotations:
    {{- toYaml $node.serviceAccountAnnotations | nindent 4 }}
