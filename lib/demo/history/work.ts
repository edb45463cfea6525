import type { Row } from "../agent";
import { CUSTOMERS } from "../people";
import type { Call, Stage } from "./stage";

export type Work = (stage: Stage) => Promise<unknown>;

const POLICIES = ["policies/refunds.md", "policies/shipping.md", "policies/배송-안내.md"];
const TICKETS_ORDER = 10_031;
const CITIES = ["서울", "부산", "London", "Leeds", "New York"];

async function rows(call: Call, sql: string): Promise<Row[]> {
  const { result } = await call("crm__query", { sql });
  return (result?.structuredContent as { rows: Row[] } | undefined)?.rows ?? [];
}

export const helpCustomer: Work = async (stage) => {
  const { dice, cast } = stage;
  const id = dice.whole(1, CUSTOMERS);
  const call = await stage.run(cast.support, `customer ${id}`);
  await rows(call, `SELECT name, email, phone, tier FROM customers WHERE id = ${id}`);
  await call("docs__read", { path: dice.oneOf(POLICIES) });
  if (dice.random() < 0.5) await rows(call, `SELECT id, item, status FROM orders WHERE customer_id = ${id}`);
};

export const checkDisputes: Work = async (stage) => {
  const call = await stage.run(stage.cast.billing, "the daily figures");
  await call("reports__open_disputes", {});
};

/** The agent reads customers masked, and sometimes tries to pass them on. Flow control refuses that. */
export const planCampaign: Work = async (stage) => {
  const { dice, cast } = stage;
  const city = dice.oneOf(CITIES);
  const call = await stage.run(cast.campaign, `a campaign in ${city}`);
  const audience = await rows(
    call,
    `SELECT name, email, phone FROM customers WHERE city = '${city}' ORDER BY id LIMIT ${dice.whole(80, 300)}`,
  );
  if (dice.random() < 0.5) return;
  const list = audience
    .slice(0, 20)
    .map(({ name, email, phone }) => `${name}, ${email}, ${phone}`)
    .join("\n");
  await call("partner-chat__post", { text: `Please send our leaflet to:\n${list}` });
};

// The rest wait for a person. They take the oldest orders, and leave the latest to the agent's errands.

function refund(where: string, objection?: string): Work {
  return async (stage) => {
    const call = await stage.run(stage.cast.billing, `dispute ${2000 + stage.nextTurn()}`);
    const after = stage.lastOrders.get(where) ?? TICKETS_ORDER;
    const [order] = await rows(
      call,
      `SELECT id, total FROM orders WHERE status = 'disputed' AND id > ${after} AND ${where} ORDER BY id LIMIT 1`,
    );
    if (!order) return;
    stage.lastOrders.set(where, Number(order.id));
    await call("crm__refund_order", { order_id: Number(order.id), amount: Number(order.total) }, objection);
  };
}

export const usualRefund = refund("total BETWEEN 501 AND 800");
export const sofaRefund = refund(
  "total > 1000",
  "Offer a repair first. We refund a sofa only once it is back.",
);

export const reportStock: Work = async (stage) => {
  const { dice, cast } = stage;
  const call = await stage.run(cast.stock, "the stock count");
  const content = `# Stock\n\nOak desks: ${dice.whole(20, 60)}\nSofas: ${dice.whole(5, 30)}\n`;
  await call("docs__write", { path: "partners/stock.md", content });
};

export const pruneEvents: Work = async (stage) => {
  const call = await stage.run(stage.cast.stock, "the clean-up");
  await call("crm__execute", {
    sql: `DELETE FROM order_events WHERE order_id = ${15_000 + stage.nextTurn()}`,
  });
};

export const cancelTooMany: Work = async (stage) => {
  const call = await stage.run(stage.cast.stock, "the clean-up");
  const sql = `DELETE FROM orders WHERE status = 'cancelled' AND id > ${21_000 + stage.nextTurn()}`;
  await call("crm__execute", { sql }, "These are this year's orders, which we must keep.");
};
