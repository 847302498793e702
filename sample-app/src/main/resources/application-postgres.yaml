# For several instances that share one database and one lock server.
spring:
  datasource:
    url: jdbc:postgresql://127.0.0.1:5432/ticketlock
    username: ticketlock
  sql.init.mode: always

ticketlock:
  addresses: 127.0.0.1:5225
  fence:
    enabled: true
    initialize-schema: always
