# What a production release adds to the defaults. Combine it with strimzi.yaml or msk.yaml, and with
# cert-manager.yaml or tls.existingSecret. docs/operations.md says how to make the credentials.
image:
  repository: registry.example.com/belfry

node:
  resources:
    requests: {cpu: "1", memory: 4Gi}
    limits: {memory: 4Gi}
  persistence: {enabled: true, size: 20Gi}

# Or name your own ensemble in zookeeper.servers.
zookeeper:
  bundled: {replicas: 3}

credentials:
  existingSecret: belfry-secrets

access:
  # Replace each digest with that of your Secret's NAME-token.
  tokens:
    - {name: admin, sha256: "0000000000000000000000000000000000000000000000000000000000000001"}
    - {name: metrics, sha256: "0000000000000000000000000000000000000000000000000000000000000002"}
    - {name: test, sha256: "0000000000000000000000000000000000000000000000000000000000000003"}
    - {name: worker-hooks, sha256: "0000000000000000000000000000000000000000000000000000000000000004"}
  kubernetes: {enabled: true}
  grants:
    - {who: "kubernetes:system:serviceaccount:billing:invoices", role: editor, namespaces: [billing]}
    - {who: "kubernetes:system:serviceaccount:billing:invoices", role: worker, namespaces: [billing]}
  namespaces:
    billing: {topics: ["billing.*"]}

workers:
  default: {enabled: false}
  hooks:
    namespace: billing
    autoscaling: {enabled: true, maxReplicas: 10}
    handlers:
      - name: invoices
        url: https://billing.example.com/hooks/invoices
        secret-variable: INVOICES_SECRET
    env:
      - name: INVOICES_SECRET
        valueFrom:
          secretKeyRef: {name: invoices-hook, key: secret}

networkPolicy:
  grpcFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: billing}
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: ingress}
  httpFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}

ingress:
  enabled: true
  className: nginx
  host: belfry.example.com
  tlsSecret: belfry-ingress-tls
  annotations: {nginx.ingress.kubernetes.io/backend-protocol: GRPCS}

monitoring:
  serviceMonitor: {enabled: true}
  prometheusRule: {enabled: true}
  dashboard: {enabled: true}
  prometheusUrl: http://prometheus-operated.monitoring.svc:9090
