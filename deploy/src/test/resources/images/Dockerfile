# Stand-ins for apache/kafka and zookeeper, with their jars and folders where those images have them.
ARG BASE_IMAGE

FROM ${BASE_IMAGE} AS server
COPY logback.xml /conf/
ENV JAVA_TOOL_OPTIONS="-XX:TieredStopAtLevel=1 -Dlogback.configurationFile=/conf/logback.xml"

FROM server AS zookeeper
COPY jars /apache-zookeeper-bin/lib/
COPY --chown=1000:1000 empty /data/
VOLUME /data
WORKDIR /apache-zookeeper-bin

FROM server AS kafka
COPY jars /opt/kafka/libs/
COPY --chown=1000:1000 empty /var/lib/kafka/data/
