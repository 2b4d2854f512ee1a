# A provisioned Amazon MSK cluster, with SASL/SCRAM. Java already trusts its brokers' authority.
# The Secret's key holds one line:
#   org.apache.kafka.common.security.scram.ScramLoginModule required username="belfry" password="…";
#
# For IAM, add the login module's jar to the image as docs/kafka.md says, put that page's properties
# here without jaasSecret, and name the role in node.serviceAccountAnnotations.
kafka:
  # BootstrapBrokerStringSaslScram, from `aws kafka get-bootstrap-brokers`.
  servers: b-1.msk.example.com:9096,b-2.msk.example.com:9096,b-3.msk.example.com:9096
  properties:
    sasl.mechanism: SCRAM-SHA-512
  jaasSecret: {name: belfry-msk, key: sasl.jaas.config}
