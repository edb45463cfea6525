import { expect, test } from "vitest";
import { updateAgent } from "@/lib/agents/manage-agents";
import { decideApproval } from "@/lib/approvals/decide";
import { removeSource } from "@/lib/catalog/manage-sources";
import { DAY, HOUR } from "@/lib/core/clock";
import { newId } from "@/lib/core/ids";
import { startGate } from "@/test/gate";
import { dumpDatabase, eventually, getCall, storyOf } from "@/test/scene";
import { tool } from "@/test/tools";
import { submitDecision } from "../edit";
import { sweep } from "../sweep";

const offered = () => [
  tool("list_invoices", "read", { description: "Lists invoices." }),
  tool("send_invoice", "write", { description: "Sends an invoice to a customer." }),
  tool("delete_invoice", "destructive", { description: "Deletes an invoice." }),
  tool("weather", "read", { description: "Tells the forecast." }),
];

async function start() {
  const gate = await startGate();
  const source = await gate.addScriptedSource("app", offered());
  const { id, token } = await gate.addAgent("bot", [], { mayRequest: ["app__list_*"] });
  const post = (need) => gate.request("/api/v1/tool-requests", { token, body: { need } });
  return {
    gate,
    source,
    id,
    token,
    post,
    ask: async (need) => (await post(need)).body,
    mayCall: async (name) => (await gate.call(token, name)).status === "done",
    events: async () => (await gate.admin("grant-events")).body.items,
  };
}

test("a clear match within mayRequest is granted at once, until it expires", async () => {
  const { gate, id, token, ask, mayCall, events } = await start();
  expect((await gate.call(token, "app__list_invoices")).message).toContain("gatehouse__request_tool");

  expect(await ask("Show me the invoices")).toMatchObject({
    status: "granted",
    tools: ["app__list_invoices"],
  });
  expect(await mayCall("app__list_invoices")).toBe(true);
  expect((await ask("list invoices")).message).toMatch(/already have/);
  expect(await events()).toMatchObject([{ route: "request", actorId: id, approvalId: null }]);

  gate.clock.advance(7 * DAY);
  expect(await mayCall("app__list_invoices")).toBe(false);
  expect(await ask("Book a flight to Oslo")).toMatchObject({ status: "no_match", tools: [] });
});

test("a later source of the same name does not inherit mayRequest", async () => {
  const { gate, source, id, ask } = await start();
  await gate.change((change) => updateAgent(change, { id, mayRequest: ["app__list_*", "app2__*"] }));
  await gate.change((change) => removeSource(change, { id: source.id }));
  await gate.addScriptedSource("app", offered());

  expect((await ask("Show me the invoices")).status).toBe("pending");
  expect((await gate.context.db.agent.findUnique({ where: { id } })).mayRequest).toEqual(["app2__*"]);
});

test("anything else waits for a person, who picks the tool and the time", async () => {
  const { gate, token, ask, mayCall, events } = await start();
  const need = "Delete the invoice of ann@example.com";
  const pending = await ask(need);
  const { approvalId } = pending;
  expect(pending).toMatchObject({ status: "pending", tools: [] });
  expect(JSON.stringify(pending)).not.toContain("app__");
  expect((await ask(`  ${need.toUpperCase()}!`)).approvalId).toBe(approvalId);

  const { preview, summary, callId } = (await gate.admin(`approvals/${approvalId}`)).body;
  expect(preview.arguments.candidates[0]).toBe("app__delete_invoice");
  expect(preview.arguments.need).toMatch(/^Delete the invoice of (?!ann@)/);
  expect(summary.sentence).not.toContain("Delete the");
  expect(await dumpDatabase(gate)).not.toMatch(/ann@example|Delete the invoice/);

  for (const fields of [
    { tool: "app__nothing" },
    { duration: "soon" },
    { duration: "0" },
    { arguments: {} },
  ]) {
    expect((await gate.decide(approvalId, "approve", fields)).status, JSON.stringify(fields)).toBe(400);
  }
  const edit = await gate.admin(`approvals/${approvalId}/edit`, { arguments: { need: "x", candidates: [] } });
  expect(edit.body).toHaveProperty("error");

  const waiting = getCall(gate, token, approvalId, 30);
  const decided = await gate.decide(approvalId, "approve", { tool: "app__weather", duration: "1h" });
  expect(decided.body).toMatchObject({ status: "approved", callStatus: "done" });
  expect((await waiting).result.structuredContent).toMatchObject({
    status: "granted",
    tools: ["app__weather"],
  });
  expect(await mayCall("app__weather")).toBe(true);
  expect(await ask(need)).toMatchObject({ status: "granted", tools: ["app__weather"] });
  expect(await events()).toMatchObject([{ tool: "app__weather", approvalId, actorId: "admin-token" }]);
  expect(await storyOf(gate, callId)).toEqual(["held", "joined", "approved", "settled", "collected"]);
  expect((await gate.decide(approvalId, "approve")).status).toBe(409);

  gate.clock.advance(HOUR);
  expect(await mayCall("app__weather")).toBe(false);
  expect((await ask(need)).status).toBe("pending");
});

test("a request can be rejected, withdrawn or left to expire, and only so many may wait", async () => {
  const { gate, token, post, ask, events } = await start();
  const replies = await Promise.all(Array.from({ length: 12 }, (_, n) => post(`send invoice ${n}`)));
  expect(replies.filter(({ status }) => status === 429)).toHaveLength(2);
  const [rejected, withdrawn, expired] = replies.flatMap(({ body }, n) =>
    body.approvalId ? { id: body.approvalId, need: `send invoice ${n}` } : [],
  );

  await gate.decide(rejected.id, "reject", { reason: "Not yours." });
  expect(await ask(rejected.need)).toMatchObject({
    status: "no_match",
    message: expect.stringContaining("Not yours"),
  });
  expect((await gate.call(token, "gatehouse__withdraw", { id: withdrawn.id })).code).toBe("CALL_WITHDRAWN");
  gate.clock.advance(2 * HOUR);
  await sweep(gate.context);
  expect((await getCall(gate, token, expired.id)).status).toBe("expired");
  expect(await events()).toEqual([]);
  expect((await post("x".repeat(501))).status).toBe(400);
});

test("a quarantined tool is no candidate, and a pause stops requests", async () => {
  const { gate, source, post, ask } = await start();
  source.setTools([...offered(), tool("list_secrets", "read")]);
  await eventually(async () => expect((await gate.admin("tools")).body.items).toHaveLength(5));
  expect((await ask("list the secrets")).status).toBe("no_match");

  await gate.admin("pauses", { scope: "everything", paused: true });
  expect((await post("list invoices")).status).toBe(403);
});

test("an approver may only lend a harmless candidate to someone else's agent, and not from chat", async () => {
  const { gate, id, ask, mayCall } = await start();
  const { context } = gate;
  const approver = { id: newId("usr", Date.now()), role: "approver", via: "console" };
  await context.db.user.create({
    data: { id: approver.id, role: "approver", name: "A", email: "a@example.com", createdAt: new Date() },
  });
  const { approvalId } = await ask("send an invoice");
  const approve = (pick) => submitDecision(context, approver, approvalId, { decision: "approve", ...pick });
  const setOwner = (ownerId) => gate.change((change) => updateAgent(change, { id, ownerId }));

  await expect(approve({ tool: "app__weather" })).rejects.toThrow(/not a candidate/);
  await expect(approve({ tool: "app__delete_invoice" })).rejects.toThrow(/destructive/);
  await expect(approve({ duration: "8d" })).rejects.toThrow(/longer/);
  await expect(approve({ duration: "forever" })).rejects.toThrow(/longer/);
  const fromChat = decideApproval(context, approver, approvalId, { decision: "approve" }, "chat");
  await expect(fromChat).rejects.toThrow(/console/);
  await setOwner(approver.id);
  await expect(approve({})).rejects.toThrow(/you own/);
  expect(await mayCall("app__send_invoice")).toBe(false);

  await setOwner(null);
  expect(await approve({})).toBe("approved");
  expect(await mayCall("app__send_invoice")).toBe(true);
});
