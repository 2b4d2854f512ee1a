<?xml version="1.0" encoding="UTF-8"?>
<!-- Belfry's own messages on standard error. To replace this file, set
     BELFRY_JAVA_OPTS=-Dlogback.configurationFile=FILE. -->
<configuration>
  <!-- Control characters in a message must not reach a terminal. -->
  <property scope="context" name="belfry.pattern"
            value="%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0}: %replace(%msg%n%ex){'[\p{Cc}&amp;&amp;[^\n\t]]', '?'}%nopex"/>

  <appender name="terminal" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <pattern>${belfry.pattern}</pattern>
    </encoder>
  </appender>

  <logger name="io.belfry" level="INFO"/>
  <root level="OFF">
    <appender-ref ref="terminal"/>
  </root>
</configuration>
