# A cluster to try on one machine. It checks nobody's identity, so it publishes ports on loopback only.
#   mvn package -DskipTests
#   docker compose --file deploy/compose.yaml up --build --detach
name: belfry

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  # Native libraries are unpacked into it and loaded from there.
  tmpfs: ["/tmp:exec,mode=1777"]

x-belfry: &belfry
  <<: *confined
  image: ${BELFRY_IMAGE:-belfry:0.1.0-SNAPSHOT}
  # Built by node-1. No registry has it.
  pull_policy: never
  mem_limit: 1g
  stop_grace_period: 30s

x-node-settings: &node-settings
  BELFRY_KAFKA: kafka:19092
  BELFRY_ZOOKEEPER: zookeeper:2181
  BELFRY_LISTEN: 0.0.0.0
  BELFRY_INSECURE: "true"
  BELFRY_LOG_FORMAT: json

x-node: &node
  <<: *belfry
  command: [node]
  depends_on: [kafka, zookeeper]
  healthcheck:
    # The image has no HTTP client.
    test: [CMD, bash, -c, 'exec 3<>/dev/tcp/$$BELFRY_ADVERTISE/$$(($${BELFRY_PORT:-7420} + 1)) && printf "GET /readyz HTTP/1.0\r\n\r\n" >&3 && grep -q "^HTTP/1.. 200" <&3']
    interval: 3s
    start_period: 3m

services:
  node-1:
    <<: *node
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment: {<<: *node-settings, BELFRY_ADVERTISE: node-1}
    ports: ["127.0.0.1:7420:7420", "127.0.0.1:7421:7421"]
  node-2:
    <<: *node
    environment: {<<: *node-settings, BELFRY_ADVERTISE: node-2}
    ports: ["127.0.0.1:7430:7420"]
  node-3:
    <<: *node
    environment: {<<: *node-settings, BELFRY_ADVERTISE: node-3}
    ports: ["127.0.0.1:7440:7420"]

  worker:
    <<: *belfry
    command: [worker]
    init: true
    environment:
      BELFRY_SERVER: node-1:7420,node-2:7420,node-3:7420
      BELFRY_LOG_FORMAT: json
    depends_on:
      node-1: {condition: service_healthy}

  # The start scripts of these two images write to their root file systems, so they are left out.
  kafka:
    <<: *confined
    image: ${KAFKA_IMAGE:-apache/kafka:4.2.2}
    user: "1000:1000"
    entrypoint:
      - sh
      - -ec
      - |
        java kafka.tools.StorageTool format --ignore-formatted --cluster-id YmVsZnJ5LXRyaWFsLTAwMQ --config /etc/kafka.properties
        exec java -Xmx512m -Dlog4j2.level=WARN kafka.Kafka /etc/kafka.properties
    environment:
      CLASSPATH: /opt/kafka/libs/*
    volumes:
      - ./compose/kafka.properties:/etc/kafka.properties:ro
      - kafka:/var/lib/kafka/data
    ports: ["127.0.0.1:9092:9092"]

  zookeeper:
    <<: *confined
    image: ${ZOOKEEPER_IMAGE:-zookeeper:3.9}
    user: "1000:1000"
    entrypoint: [java, -Xmx128m, -cp, "lib/*:/conf", org.apache.zookeeper.server.ZooKeeperServerMain, /etc/zoo.cfg]
    volumes:
      - ./compose/zoo.cfg:/etc/zoo.cfg:ro

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    volumes:
      - ./compose/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../helm/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    <<: *confined
    image: grafana/grafana:12.1.0
    environment:
      # Anyone may look, and nobody can log in.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/belfry.json
    volumes:
      - ./compose/grafana-datasource.yaml:/etc/grafana/provisioning/datasources/prometheus.yaml:ro
      - ../helm/files/dashboard.json:/etc/grafana/dashboards/belfry.json:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]

volumes:
  kafka:
  prometheus:
  grafana:
