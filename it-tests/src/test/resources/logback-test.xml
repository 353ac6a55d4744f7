<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <!-- The tests break things on purpose, and Kafka has much to say about that. -->
  <logger name="org.apache.kafka" level="${kafka.log:-OFF}"/>
  <logger name="kafka" level="${kafka.log:-OFF}"/>
  <logger name="state.change.logger" level="${kafka.log:-OFF}"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
