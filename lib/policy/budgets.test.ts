import { expect, test } from "vitest";
import { HOUR, MINUTE } from "@/lib/core/clock";
import { startGate } from "@/test/gate";
import { startShop } from "@/test/policy";
import { eventually, getCall } from "@/test/scene";

const refunds = (limit, fields = {}) => ({
  name: "refunds",
  budget: { sum: "args.amount", limit, per: "24h" },
  ...fields,
});
const count = (outcomes, status) => outcomes.filter((outcome) => outcome.status === status).length;

test("sixty calls at once on two processes spend exactly the budget", async () => {
  const { gate, upstream, token } = await startShop(refunds(2.5), {
    name: "rate",
    budget: { limit: 1000, per: "1h" },
  });
  const replica = await startGate({ databaseUrl: gate.databaseUrl });

  const outcomes = await Promise.all(
    Array.from({ length: 60 }, (_, n) => (n % 2 ? gate : replica).call(token, "app__put", { amount: 0.1 })),
  );

  expect([count(outcomes, "done"), count(outcomes, "denied")]).toEqual([25, 35]);
  expect(upstream.calls).toHaveLength(25);
});

test("spending is forgotten a period after it happened, not at midnight", async () => {
  const { gate, call } = await startShop(refunds(100));
  await call("put", { amount: 60 });
  gate.clock.advance(23 * HOUR);
  expect((await call("put", { amount: 40 })).status).toBe("done");

  gate.clock.advance(59 * MINUTE);
  expect((await call("put", { amount: 1 })).status).toBe("denied");
  gate.clock.advance(26 * MINUTE);
  expect((await call("put", { amount: 61 })).status).toBe("denied");
  expect((await call("put", { amount: 60 })).status).toBe("done");
});

test("each agent has its own budget, unless `by` says who shares one", async () => {
  const { gate, call } = await startShop(
    { name: "own", tools: ["app__get"], budget: { limit: 1, per: "1h" } },
    { name: "shared", tools: ["app__put"], budget: { limit: 1, per: "1h", by: "args.customer" } },
  );
  const other = await gate.addAgent("other", ["*"]);
  await call("get");
  await call("put", { customer: "a" });

  expect((await call("get")).status).toBe("denied");
  expect((await call("get", {}, other.token)).status).toBe("done");
  expect((await call("put", { customer: "a" }, other.token)).status).toBe("denied");
  expect((await call("put", { customer: "b" })).status).toBe("done");
});

test("a negative amount is denied, and a call that does not run spends nothing", async () => {
  const { call, upstream, firstRecord } = await startShop(refunds(10), {
    name: "no",
    when: "has(args.note)",
    verdict: "deny",
  });

  expect((await firstRecord(await call("put", { amount: -5 }))).rules.refunds).toBe(
    "deny (failed: bad_amount)",
  );
  await call("put", { amount: 10, note: 1 });
  expect((await call("drop", { amount: 10 })).status).toBe("pending");
  await upstream.stop();
  await eventually(async () => expect((await call("put", { amount: 0 })).status).toBe("failed"));

  for (const _ of [1, 2]) expect((await call("put", { amount: 10 })).code).toBe("SOURCE_UNAVAILABLE");
});

test("approved calls spend when they run, and the one that fitted can still be collected by a retry", async () => {
  const { gate, call, token, upstream } = await startShop(refunds(10));
  const held = [await call("drop", { amount: 7 }), await call("drop", { amount: 8 })];

  await Promise.all(held.map(({ approvalId }) => gate.decide(approvalId, "approve")));

  await eventually(async () =>
    expect(await gate.context.db.heldCall.count({ where: { endedAt: null } })).toBe(0),
  );
  expect(upstream.calls).toHaveLength(1);
  expect((await call("drop", upstream.calls[0].arguments)).status).toBe("done");
  const outcomes = await Promise.all(held.map(({ id }) => getCall(gate, token, id)));
  expect(count(outcomes, "denied")).toBe(1);
});

test("a budget can hold what exceeds it, and a person can let that through", async () => {
  const { gate, call, token } = await startShop(refunds(10, { verdict: "hold" }));
  expect((await call("put", { amount: 6 })).status).toBe("done");
  const over = await call("put", { amount: 5 });

  await gate.decide(over.approvalId, "approve");

  expect((await getCall(gate, token, over.id, 10)).status).toBe("done");
  expect((await call("put", { amount: 1 })).status).toBe("pending");
});

test("a shadow budget counts, and stops nothing", async () => {
  const { call, firstRecord } = await startShop(refunds(10, { shadow: true }));
  await call("put", { amount: 6 });

  const over = await call("put", { amount: 6 });

  expect(over.status).toBe("done");
  expect((await firstRecord(over)).shadowRules).toEqual({ refunds: "deny (over budget)" });
});
