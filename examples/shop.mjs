// A shop's own functions. They check nothing: the refund policy is in gatehouse.yaml.
import { tool } from "gatehouse/sdk";
import { z } from "zod";

const orders = [
  { order: 1, customer: "c-7", item: "Cable", total: 20 },
  { order: 2, customer: "c-7", item: "Monitor", total: 400 },
  { order: 3, customer: "c-7", item: "Laptop", total: 2400 },
  { order: 4, customer: "c-9", item: "Mouse", total: 30 },
];

export const listOrders = tool({
  name: "list_orders",
  description: "Lists a customer's orders.",
  input: z.object({ customer: z.string() }),
  effect: "read",
  run: ({ customer }) => orders.filter((order) => order.customer === customer),
});

export const refund = tool({
  name: "refund",
  description: "Pays a customer back for an order.",
  input: z.object({ customer: z.string(), order: z.number().int(), amount: z.number().positive() }),
  effect: "write",
  run({ customer, order, amount }) {
    console.log(`Paid ${amount} to ${customer} for order ${order}`);
    return { refunded: amount };
  },
});
