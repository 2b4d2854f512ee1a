<?xml version="1.0" encoding="UTF-8"?>
<!-- The log of each process of a testbed: enough to tell afterwards who led, and when. -->
<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level [%thread] %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>

  <logger name="io.belfry" level="DEBUG"/>
  <logger name="kafka.coordinator.transaction" level="INFO"/>
  <logger name="kafka.server.KafkaRaftServer" level="INFO"/>
  <logger name="org.apache.kafka.controller.BrokerHeartbeatManager" level="INFO"/>
  <logger name="org.apache.kafka.clients.NetworkClient" level="ERROR"/>
  <logger name="org.apache.kafka.clients.producer.internals.Sender" level="ERROR"/>
  <logger name="org.apache.zookeeper.ClientCnxn" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
