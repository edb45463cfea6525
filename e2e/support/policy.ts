import { tool } from "@/test/tools";
import type { Product } from "./product";
import { testWithShop } from "./shop";
import { BOT_TOKEN } from "./support-bot";

const taking = (properties: object, required: string[] = []) => ({
  inputSchema: { type: "object", properties, required },
});

const tools = () => [
  tool(
    "refund",
    "write",
    taking(
      {
        order: { type: "string" },
        amount: { type: "number", description: "In euros." },
        reason: { enum: ["damaged", "late"] },
      },
      ["order", "amount"],
    ),
  ),
  tool("list_orders", "read", taking({ limit: { type: "integer" } })),
  tool("fetch_page", "read", taking({ address: { type: "string" } })),
  tool("wipe", "destructive"),
];

/** Tests of a product with the source `shop`, the agent `support-bot`, and these rules in its configuration file. */
export const testWithRules = (rules: object[] = []) =>
  testWithShop({ agents: { "support-bot": { token: BOT_TOKEN, tools: ["shop__*"] } }, rules }, tools);

export const call = (product: Product, name: string, args: object = {}) =>
  product.api("calls", { tool: `shop__${name}`, arguments: args, waitSeconds: 0 }, BOT_TOKEN);

export const addRule = (product: Product, rule: object) =>
  product.act("saveRuleAction", { rule: JSON.stringify(rule) });
