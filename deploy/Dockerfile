# From the project's root, after `mvn -pl lock-server-standalone -am package -DskipTests`:
#   docker build -f deploy/Dockerfile -t ticketlock:0.1.0 lock-server-standalone/target
FROM eclipse-temurin:17-jre

RUN install -d -o 10001 -g 10001 /var/lib/ticketlock
COPY ticketlock.jar /opt/ticketlock.jar
USER 10001:10001

# The server refuses to listen here until it is given an auth token.
ENV TICKETLOCK_LISTEN=0.0.0.0:5225
ENV TICKETLOCK_ADMIN_LISTEN=0.0.0.0:5280
ENV TICKETLOCK_DATA_DIR=/var/lib/ticketlock
EXPOSE 5225 5280
VOLUME /var/lib/ticketlock

HEALTHCHECK --timeout=15s --start-period=30s CMD ["java", "-Xmx32m", "-jar", "/opt/ticketlock.jar", "status"]
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=65", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/ticketlock.jar"]
CMD ["serve"]
