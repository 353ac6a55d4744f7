# From the root of a checkout, after `mvn -DskipTests package`:
#   docker build -t loadline -f deploy/Dockerfile deploy/target
FROM eclipse-temurin:25-jre AS unpacked
COPY loadline-*.tar.gz /tmp/loadline.tar.gz
RUN mkdir /opt/loadline && tar -xzf /tmp/loadline.tar.gz -C /opt/loadline --strip-components=1

FROM eclipse-temurin:25-jre
COPY --from=unpacked /opt/loadline /opt/loadline
RUN useradd --system --uid 10001 --user-group --home-dir /var/lib/loadline --create-home loadline \
    && install -d -o loadline /var/cache/loadline
# Half of the memory is left to RocksDB and the page cache.
ENV PATH=/opt/loadline/bin:$PATH \
    LOADLINE_CACHE=/var/cache/loadline \
    LOADLINE_NODE_CACHE=never \
    LOADLINE_LOG_FORMAT=json \
    LOADLINE_JAVA_OPTS="-XX:MaxRAMPercentage=50"
USER 10001:10001
# Saves the classes that a node starts from.
RUN LOADLINE_NODE_CACHE=now loadline --version
# Mount the dataset file here, as loadline.yaml, with its plugins/ beside it. Let it say
# `dataDir: /var/lib/loadline/data`, so that `docker exec ... loadline status` finds the node too.
WORKDIR /etc/loadline
VOLUME /var/lib/loadline
EXPOSE 8470
ENTRYPOINT ["loadline"]
CMD ["run"]
