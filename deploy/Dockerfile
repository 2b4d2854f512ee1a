# From the repository's root:
#   mvn package -DskipTests
#   docker build --file deploy/Dockerfile --tag belfry:0.1.0-SNAPSHOT .

# Any image with Java 17 or later, glibc, libstdc++ and a POSIX shell's usual tools.
ARG BASE_IMAGE=eclipse-temurin:17-jre

FROM ${BASE_IMAGE} AS unpacked
USER 0
ADD scheduler-node/target/belfry-*.tar.gz /archive/
COPY deploy/belfry /image/usr/local/bin/belfry
RUN mkdir /image/opt /data && mv /archive/belfry-* /image/opt/belfry && chmod -R a+rX /image && chmod a+x /image/usr/local/bin/belfry

FROM ${BASE_IMAGE}
COPY --from=unpacked /image/ /
COPY --from=unpacked --chown=1000:1000 /data/ /var/lib/belfry/

# With its folder set, RocksDB replaces its unpacked library, and leaves no copy behind at each crash.
ENV BELFRY_DATA=/var/lib/belfry ROCKSDB_SHAREDLIB_DIR=/tmp LANG=C.UTF-8
USER 1000:1000

# All that is written to. Native libraries are loaded from /tmp, so it cannot be mounted noexec.
VOLUME ["/var/lib/belfry", "/tmp"]
EXPOSE 7420 7421
ENTRYPOINT ["belfry"]
CMD ["--help"]
