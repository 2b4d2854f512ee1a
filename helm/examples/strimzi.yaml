# A Strimzi cluster "events" in the release's namespace, with a TLS listener that takes SCRAM-SHA-512,
# and a KafkaUser "belfry". docs/kafka.md says how to print that user and the topics.
kafka:
  servers: events-kafka-bootstrap:9093
  properties:
    sasl.mechanism: SCRAM-SHA-512
  caSecret: {name: events-cluster-ca-cert, key: ca.crt}
  jaasSecret: {name: belfry, key: sasl.jaas.config}
