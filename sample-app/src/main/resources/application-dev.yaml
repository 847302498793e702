ticketlock:
  embedded:
    enabled: true
