# The defaults are a secured trial with its own Kafka and ZooKeeper. examples/ has production values,
# and docs/operations.md explains them. Unknown keys are refused.

# Starts every object's name. Default: the release's name, followed by "-belfry" unless it has that word.
fullnameOverride: ""
clusterDomain: cluster.local

image:
  # No image is published: build deploy/Dockerfile, push it, and name it here.
  repository: belfry
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# text or json, for nodes and workers.
logFormat: json

node:
  replicas: 3
  # gRPC. Probes and metrics are on the next port.
  port: 7420
  # Starts the names of topics, groups and znodes. A new prefix is a new, empty cluster.
  prefix: belfry
  # Counts only when the cluster is created.
  shards: 8
  # How many nodes publish firings, or "all". The others stand by.
  publishers: 1
  defaultZone: UTC
  maxClockSkew: 1s
  # Any other setting of `belfry node`, by its name. The node checks these, when it starts.
  extraSettings: {}
  # The heap is 60% of the memory limit. A CPU limit would make firings late.
  resources:
    requests: {cpu: 250m, memory: 1Gi}
    limits: {memory: 1Gi}
  javaOptions: ""
  # Keeps the history index, which a new pod otherwise rebuilds from Kafka. Cannot change in an upgrade.
  persistence:
    enabled: false
    size: 10Gi
    storageClass: ""
  # How many nodes a drain may evict at a time.
  maxUnavailable: 1
  serviceAccountAnnotations: {}
  env: []
  volumes: []
  volumeMounts: []
  podAnnotations: {}
  podLabels: {}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # Default: over hosts and zones, as far as there are enough.
  topologySpreadConstraints: []

# Pools of `belfry worker`, by name. Each takes the keys of workerDefaults, and `queue`, which is the
# pool's name unless given. `enabled: false` removes one.
workers:
  default:
    enabled: true

workerDefaults:
  enabled: true
  # Belfry's namespace of the queue.
  namespace: default
  replicas: 1
  concurrency: 16
  # How long runs may go on when a pod is told to stop.
  drainSeconds: 20
  # Commands and HTTP calls, as in docs/handlers.md. Every worker also has `echo`.
  handlers: []
  # An image built on Belfry's that adds your programs, as NAME:TAG. Default: Belfry's.
  image: ""
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 512Mi}
  javaOptions: ""
  # Needs KEDA, and a Prometheus that scrapes the nodes. Aims at a pod for every `concurrency` runs
  # that wait or run.
  autoscaling:
    enabled: false
    minReplicas: 1
    maxReplicas: 8
  # An account of yours, for handlers that need its rights. Default: no token is mounted.
  serviceAccountName: ""
  env: []
  volumes: []
  volumeMounts: []
  podAnnotations: {}
  podLabels: {}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}
  topologySpreadConstraints: []

# Schedules, calendars and queues, with the keys of docs/apply.md. A Job applies them after each
# install, upgrade and rollback, which fails if they are refused. It runs where workerDefaults say.
apply:
  enabled: false
  # The set that they belong to.
  set: helm
  # Removes what the set had and these lists no longer do. Disabling `apply` removes nothing.
  prune: true
  # How long the Job may take, the wait for the nodes included.
  deadlineSeconds: 600
  calendars: []
  queues: []
  schedules: []

kafka:
  # Your brokers, as HOST:PORT,HOST:PORT. Without them the chart runs the one broker under `trial`.
  servers: ""
  # Client properties that are no secret, such as security.protocol.
  properties: {}
  # Each is {name: SECRET, key: KEY}: the brokers' authority as PEM, the value of sasl.jaas.config,
  # and a whole client.properties.
  caSecret: {}
  jaasSecret: {}
  propertiesSecret: {}
  trial:
    image: apache/kafka:4.2.2
    # Holds every schedule. Without it they last only as long as the pod.
    persistence:
      enabled: true
      size: 8Gi
      storageClass: ""
    resources:
      requests: {cpu: 250m, memory: 1Gi}
      limits: {memory: 1Gi}
    nodeSelector: {}
    tolerations: []

zookeeper:
  # Your servers, as HOST:PORT,HOST:PORT. Without them the chart runs those under `bundled`.
  servers: ""
  # Only this user may touch the cluster's znodes. Its password is among the credentials.
  user: belfry
  # For your servers' TLS port: their authority as PEM, as {name: SECRET, key: KEY}.
  caSecret: {}
  bundled:
    image: zookeeper:3.9
    # 1, 3 or 5. They keep no volume, since the nodes rebuild all that ZooKeeper holds.
    replicas: 1
    resources:
      requests: {cpu: 50m, memory: 384Mi}
      limits: {memory: 384Mi}
    nodeSelector: {}
    tolerations: []

# By default the chart makes an authority and a certificate for ten years, and keeps them in upgrades.
tls:
  # Or a Secret of yours with tls.crt, tls.key and ca.crt.
  existingSecret: ""
  # Or a cert-manager issuer that fills in ca.crt, as {name: NAME, kind: ClusterIssuer}.
  issuerRef: {}
  # Further names, or IPv4 addresses, by which clients reach the nodes.
  extraNames: []

# By default the chart makes passwords and tokens, and keeps them in upgrades.
credentials:
  # Or a Secret of yours, with the keys that docs/operations.md lists. The digests of its tokens go
  # into access.tokens.
  existingSecret: ""

# Added to the access file (docs/security.md). Nodes take up a change without a restart.
access:
  tokens: []
  issuers: []
  grants: []
  namespaces: {}
  # Accept this cluster's service-account tokens, as kubernetes:system:serviceaccount:NAMESPACE:NAME.
  kubernetes:
    enabled: false
    # The "issuer" in: kubectl get --raw /.well-known/openid-configuration
    issuer: https://kubernetes.default.svc.cluster.local
    audience: belfry
    jwksUrl: https://kubernetes.default.svc/openid/v1/jwks

service:
  type: ClusterIP
  annotations: {}

# Routes gRPC. Tell the controller, by its annotations, that the nodes speak gRPC over TLS.
ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  annotations: {}

# Routes the console and the JSON API. Tell the controller that the nodes speak HTTPS.
consoleIngress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  annotations: {}

networkPolicy:
  enabled: true
  # Who may connect to the gRPC and the HTTP port, as peers of a NetworkPolicy. Both ports also ask
  # for credentials. Default: every pod of this cluster.
  grpcFrom:
    - namespaceSelector: {}
  httpFrom:
    - namespaceSelector: {}

monitoring:
  # These two need the Prometheus operator. `labels` are those that your Prometheus selects.
  serviceMonitor:
    enabled: false
    interval: 15s
    labels: {}
  prometheusRule:
    enabled: false
    labels: {}
    # Where your team reads docs/runbooks.md. Each alert adds its anchor.
    runbookUrl: docs/runbooks.md
  # A ConfigMap for Grafana's sidecar.
  dashboard:
    enabled: false
    labels: {grafana_dashboard: "1"}
  # Where KEDA finds Prometheus.
  prometheusUrl: ""

# For every pod. On OpenShift, set the three ids to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
