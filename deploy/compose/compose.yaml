# Kafka, two nodes, Prometheus and Grafana on one machine, to try them together. See docs/deploy.md.
name: loadline

# With no image name, each service gets a tag of its own. Compose can refuse two builds of one tag.
x-node: &node
  build: {context: ../target, dockerfile: ../Dockerfile}
  restart: unless-stopped
  stop_grace_period: 60s
  depends_on:
    kafka: {condition: service_healthy}

x-secrets: &secrets
  READ_TOKEN: ${READ_TOKEN:?Set READ_TOKEN, such as to the output of openssl rand -hex 16}
  WRITE_TOKEN: ${WRITE_TOKEN:?Set WRITE_TOKEN, such as to the output of openssl rand -hex 16}
  KAFKA_PASSWORD: ${KAFKA_PASSWORD:?Set KAFKA_PASSWORD, such as to the output of openssl rand -hex 16}

services:
  kafka:
    image: apache/kafka:4.4.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      # On Linux every user of the machine reaches a container's address, published or not.
      KAFKA_LISTENERS: NODES://:9092,CONTROLLER://localhost:9093,LOCAL://localhost:9094
      KAFKA_ADVERTISED_LISTENERS: NODES://kafka:9092,LOCAL://localhost:9094
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: NODES:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT,LOCAL:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: LOCAL
      KAFKA_SASL_ENABLED_MECHANISMS: PLAIN
      KAFKA_LISTENER_NAME_NODES_PLAIN_SASL_JAAS_CONFIG: >-
        org.apache.kafka.common.security.plain.PlainLoginModule required user_loadline="${KAFKA_PASSWORD}";
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_ADD_PARTITIONS_TO_TXN_RETRY_BACKOFF_MS: 1
      # With no replica, only the disk makes a commit durable.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    volumes: [kafka:/var/lib/kafka/data]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "localhost:9094"]
      interval: 10s
      timeout: 20s
      retries: 12

  node-1:
    <<: *node
    command: [run, --node-name, node-1]
    environment: {<<: *secrets, NODE: node-1}
    ports: ["127.0.0.1:8470:8470"]
    volumes:
      - ./loadline.yaml:/etc/loadline/loadline.yaml:ro
      - ../../examples/risk/data:/etc/loadline/data:ro
      - node-1:/var/lib/loadline

  node-2:
    <<: *node
    command: [run, --node-name, node-2]
    environment: {<<: *secrets, NODE: node-2}
    ports: ["127.0.0.1:8471:8470"]
    volumes:
      - ./loadline.yaml:/etc/loadline/loadline.yaml:ro
      - ../../examples/risk/data:/etc/loadline/data:ro
      - node-2:/var/lib/loadline

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    secrets: [read-token]
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../monitoring/alerts.yaml:/etc/prometheus/alerts.yaml:ro

  grafana:
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
    volumes:
      - ./grafana-datasource.yaml:/etc/grafana/provisioning/datasources/prometheus.yaml:ro
      - ./grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/loadline.yaml:ro
      - ../monitoring/dashboard.json:/var/lib/grafana/dashboards/loadline.json:ro

secrets:
  read-token: {environment: READ_TOKEN}

volumes: {kafka: {}, node-1: {}, node-2: {}}
