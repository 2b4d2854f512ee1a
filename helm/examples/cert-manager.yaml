# The chart asks cert-manager for the nodes' certificate, and the nodes take up each renewal as they run.
# The issuer must sign names inside the cluster and fill in ca.crt, as a CA or Vault issuer does.
tls:
  issuerRef: {name: internal-ca, kind: ClusterIssuer}
