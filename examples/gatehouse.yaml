sources:
  support: { kind: client, zone: internal } # the functions in shop.mjs
  crm: { kind: client, zone: internal } # the one in first-tool.mjs
  handbook: { kind: files, zone: internal, root: ./handbook, readOnly: true }

agents:
  support-bot:
    token: ${GATEHOUSE_TOKEN}
    tools: ["support__*", "crm__*", handbook__read]

# The whole refund policy. No prompt and no function knows these numbers.
rules:
  - name: own-orders-only
    tools: [support__list_orders, support__refund]
    when: args.customer != run.subject
    verdict: deny
    message: Act only for the customer who opened the ticket.
  - name: large-refunds
    tools: [support__refund]
    when: args.amount > 100
    verdict: hold
  - name: very-large-refunds
    tools: [support__refund]
    when: args.amount > 1000
    verdict: deny
    message: Tell the customer that the finance team will be in touch.
  - name: refunds-a-day
    tools: [support__refund]
    budget: { sum: args.amount, limit: 5000, per: 24h }
