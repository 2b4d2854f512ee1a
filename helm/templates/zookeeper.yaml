{{- if not .Values.zookeeper.servers }}
{{- $zookeeper := .Values.zookeeper.bundled }}
{{- $name := print (include "belfry.name" .) "-zookeeper" }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "belfry.metadata" (list . "zookeeper" "-zookeeper") | nindent 2 }}
data:
  zoo.cfg: |
    {{- include "belfry.zookeeperConfig" . | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "belfry.metadata" (list . "zookeeper" "-zookeeper") | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "belfry.selector" (list . "zookeeper") | nindent 4 }}
  ports:
    - {name: client, port: 2181}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "belfry.metadata" (list . "zookeeper" "-zookeeper") | nindent 2 }}
spec:
  serviceName: {{ $name }}
  replicas: {{ $zookeeper.replicas }}
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "belfry.selector" (list . "zookeeper") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "belfry.selector" (list . "zookeeper") | nindent 8 }}
      annotations:
        checksum/config: {{ include "belfry.zookeeperConfig" . | sha256sum | quote }}
    spec:
      {{- include "belfry.podSpec" (list . $zookeeper) | nindent 6 }}
      {{- include "belfry.spreading" (list . "zookeeper" list) | nindent 6 }}
      automountServiceAccountToken: false
      containers:
        - name: zookeeper
          {{- include "belfry.container" (list . $zookeeper.image $zookeeper.resources) | nindent 10 }}
          # The image's own start script writes to its root file system. It starts in ZooKeeper's folder.
          command:
            - sh
            - -ec
            - |
              echo $((${POD_NAME##*-} + 1)) >/data/myid
              exec java -XX:MaxRAMPercentage=50 -XX:+ExitOnOutOfMemoryError -Dsun.net.inetaddr.ttl=2 -cp 'lib/*:/conf' \
                org.apache.zookeeper.server.quorum.QuorumPeerMain /etc/belfry/zoo.cfg
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
          ports:
            - {name: client, containerPort: 2181}
            - {name: quorum, containerPort: 2888}
            - {name: election, containerPort: 3888}
          # Its port opens before it has joined the quorum, and only then may the next pod stop.
          readinessProbe:
            exec:
              command:
                - bash
                - -c
                - exec 3<>/dev/tcp/$POD_NAME.{{ include "belfry.host" (list . "-zookeeper") }}/2181 && printf srvr >&3 && grep -q '^Mode:' <&3
            timeoutSeconds: 3
            periodSeconds: 5
          volumeMounts:
            - {name: config, mountPath: /etc/belfry, readOnly: true}
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: {{ $name }}}
        - name: data
          emptyDir: {}
        - name: tmp
          emptyDir: {}
---
{{ include "belfry.disruptionBudget" (list . "zookeeper" "-zookeeper" 1) }}
{{- end }}
