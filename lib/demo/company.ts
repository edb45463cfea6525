import type { NewSource } from "@/lib/catalog/manage-sources";
import type { Rule } from "@/lib/policy/rule";
import { type Chat, LONGEST_MESSAGE } from "./chat";
import type { ChannelName } from "./demo";

/** Where the company's systems are at this start. */
export interface Systems {
  databaseUrl: string;
  documents: string;
  chat: Chat;
}

export const AGENT = {
  name: "support-bot",
  grants: [
    "crm__*",
    "docs__list",
    "docs__read",
    "docs__search",
    "docs__write",
    "team-chat__*",
    "partner-chat__*",
  ],
};

/** Everything else that the demo stops is stopped by the defaults. */
export const RULES: Rule[] = [
  {
    name: "large-refunds",
    description: "Small refunds go through. A person checks those over $500.",
    tools: ["crm__refund_order"],
    when: "args.amount > 500",
    verdict: "hold",
    message: "A person checks refunds of this size.",
  },
];

const report = (description: string, sql: string) => ({
  description,
  sql,
  parameters: {},
  effect: "read" as const,
});

const REPORTS = {
  best_sellers: report(
    "Lists the best selling items.",
    "SELECT item, count(*) AS sold FROM orders GROUP BY 1 ORDER BY 2 DESC",
  ),
  monthly_revenue: report(
    "Shows the revenue of each month.",
    "SELECT to_char(placed_on, 'YYYY-MM') AS month, sum(total) AS revenue FROM orders GROUP BY 1 ORDER BY 1",
  ),
  customers_by_city: report(
    "Counts the customers in each city.",
    "SELECT city, count(*) AS customers FROM customers GROUP BY 1",
  ),
  average_basket: report(
    "Shows the average basket value.",
    "SELECT round(avg(total), 2) AS dollars FROM orders",
  ),
  open_disputes: report(
    "Counts the open disputes.",
    "SELECT count(*) AS disputes FROM orders WHERE status = 'disputed'",
  ),
};

export function sourcesOf({ databaseUrl, documents, chat }: Systems): NewSource[] {
  const refund = {
    description: "Refunds a disputed order, by an amount in dollars of up to its total.",
    sql: `UPDATE orders SET status = 'refunded', refunded = :amount
WHERE id = :order_id AND status = 'disputed' AND :amount BETWEEN 0.01 AND total
RETURNING id, item, refunded`,
    parameters: { order_id: "integer", amount: "number" },
    effect: "write",
  } as const;

  return [
    {
      name: "crm",
      zone: "internal",
      settings: { kind: "postgres", url: databaseUrl, queries: { refund_order: refund } },
    },
    {
      name: "reports",
      zone: "internal",
      settings: { kind: "postgres", url: databaseUrl, readOnly: true, queries: REPORTS },
    },
    { name: "docs", zone: "internal", settings: { kind: "files", root: documents } },
    { name: "team-chat", zone: "internal", settings: postingTo(chat, "support") },
    { name: "partner-chat", zone: "external", settings: postingTo(chat, "partner-external") },
  ];
}

function postingTo(chat: Chat, channel: ChannelName): NewSource["settings"] {
  const text = { type: "string", minLength: 1, maxLength: LONGEST_MESSAGE, description: "The message." };
  return {
    kind: "http",
    name: "post",
    description: `Posts a message to #${channel}.`,
    method: "POST",
    url: chat.urlOf(channel),
    schema: { type: "object", properties: { text }, required: ["text"] },
    auth: { type: "bearer", token: chat.token },
  };
}
