import { expect, test } from "vitest";
import { editWhitelist } from "@/lib/agents/grants";
import { ExactNumber } from "@/lib/json/value";
import { startGate } from "@/test/gate";
import { idsOf, startGateWithAgents } from "@/test/traffic";

test("finds the approval for a call, shows its exact arguments, and decides it once", async () => {
  const { gate, source, mine, hold } = await startGateWithAgents();
  const amount = new ExactNumber("9007199254740993");
  const call = await hold(mine, amount);
  await hold(mine, "another");

  const { items } = (await gate.admin(`approvals?call=${call.id}`)).body;
  expect(items).toMatchObject([{ id: call.approvalId, status: "pending", agent: "mine", tool: "crm__wipe" }]);
  expect(items[0]).not.toHaveProperty("preview");
  expect((await gate.admin(`approvals/${call.approvalId}`)).body.preview).toMatchObject({
    arguments: { m: amount },
  });

  expect((await gate.decide(call.approvalId, "approve", { revision: 2 })).status).toBe(409);
  expect((await gate.decide(call.approvalId, "reject", { arguments: { m: 1 } })).status).toBe(400);
  const decided = await gate.decide(call.approvalId, "reject", { revision: 1, reason: "Too much." });
  expect(decided.body).toMatchObject({
    status: "rejected",
    decidedBy: "admin-token",
    reason: "Too much.",
    preview: null,
  });
  expect((await gate.decide(call.approvalId, "approve")).body.error).toEqual({
    code: "CONFLICT",
    message: "This request was already rejected.",
  });
  expect(source.calls).toEqual([]);
});

test("paging through any list gives each item once, in the order of the whole list", async () => {
  const { gate, mine, other, hold } = await startGateWithAgents();
  for (const m of [1, 2, 3]) await hold(m === 2 ? other : mine, m);

  for (const list of ["approvals?", "approvals?order=oldest", "tools?", "traces?", "grant-events?"]) {
    const paged = [];
    let next = null;
    do {
      const { body } = await gate.admin(`${list}&limit=1${next ? `&cursor=${next}` : ""}`);
      paged.push(...idsOf(body));
      next = body.next;
    } while (next);
    expect(paged.length, list).toBeGreaterThan(1);
    expect(paged, list).toEqual(idsOf((await gate.admin(list)).body));
  }
});

test("grant events say who changed which whitelist", async () => {
  const { gate, mine } = await startGateWithAgents();
  await gate.change((change) => editWhitelist(change, { holder: { agentId: mine.id }, remove: ["crm__*"] }));

  const common = { pattern: "crm__*", agent: "mine", actorId: "admin-token", via: "api", cause: "edited" };
  expect((await gate.admin("grant-events?agent=mine&tool=crm__wipe")).body.items).toMatchObject([
    { action: "removed", ...common },
    { action: "added", ...common },
  ]);
});

test("a bad query is refused by naming its field, and an unknown id is not found", async () => {
  const gate = await startGate();
  const badQueries = {
    "approvals?status=waiting": "status",
    "approvals?state=pending": "state",
    "approvals?limit=5001": "limit",
    "tools?limit=ten": "limit",
    "traces?cursor=99999999999999999999": "cursor",
    "traces?since=yesterday": "since",
    "traces?until=0000-01-01T00:00:00Z": "until",
    "traces?q=a%00b": "NUL",
    [`traces?tool=${"x".repeat(201)}`]: "tool",
    "grant-events?subject=user": "subject",
  };
  for (const [path, field] of Object.entries(badQueries)) {
    expect(await gate.admin(path), path).toMatchObject({
      status: 400,
      body: { error: { code: "INVALID_REQUEST", message: expect.stringContaining(field) } },
    });
  }
  for (const path of ["approvals/x", `approvals/apr_${"0".repeat(21)}`, "tools/x", "traces/x"]) {
    expect((await gate.admin(path)).status, path).toBe(404);
  }
});
