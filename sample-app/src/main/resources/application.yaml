server:
  # The shop has no login, and anyone who reaches it can reset its stock.
  address: 127.0.0.1

spring:
  application.name: sample-app
  datasource.url: jdbc:h2:mem:shop-${random.uuid};MODE=PostgreSQL;DB_CLOSE_ON_EXIT=FALSE
  jackson.deserialization.accept-float-as-int: false
  jpa:
    open-in-view: false
    hibernate.ddl-auto: none
  mvc.problemdetails.enabled: true

management:
  endpoints.web.exposure.include: health, prometheus, ticketlock
  endpoint.health.show-details: always
  # The dashboard's percentiles need these buckets.
  metrics.distribution.percentiles-histogram.ticketlock: true
