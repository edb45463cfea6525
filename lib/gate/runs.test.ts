import { expect, test } from "vitest";
import { issueToken } from "@/lib/agents/access";
import { HOUR } from "@/lib/core/clock";
import { startGate } from "@/test/gate";
import { getCall, startScene } from "@/test/scene";

const mint = (gate, token, subject = "customer-1") =>
  gate.request("/api/v1/runs", { token, body: { subject } });

test("a run token works on every replica, and cannot mint another", async () => {
  const { gate, token } = await startScene();
  const replica = await startGate({ databaseUrl: gate.databaseUrl });
  const run = (await mint(gate, token)).body;

  expect((await replica.call(run.token, "app__get")).status).toBe("done");
  expect((await mint(gate, run.token)).status).toBe(403);
});

test("held calls and their results belong to one run", async () => {
  const { gate, token } = await startScene();
  const [first, second] = [(await mint(gate, token)).body.token, (await mint(gate, token)).body.token];
  const held = await gate.call(first, "app__drop", {}, { waitSeconds: 0 });
  expect((await gate.admin(`approvals/${held.approvalId}`)).body.preview.subject).toBe("customer-1");
  await gate.decide(held.approvalId, "approve");

  for (const stranger of [second, token]) {
    expect((await getCall(gate, stranger, held.id)).error.code).toBe("NOT_FOUND");
    expect((await gate.call(stranger, "gatehouse__wait", { id: held.approvalId })).error.code).toBe(
      "NOT_FOUND",
    );
    expect((await gate.call(stranger, "app__drop", {}, { waitSeconds: 0 })).status).toBe("pending");
  }
  expect((await getCall(gate, first, held.id, 10)).status).toBe("done");
});

test("a run ends when it expires, and when the token that minted it is rotated", async () => {
  const { gate, agent, token } = await startScene();
  const expiring = (await mint(gate, token)).body.token;
  gate.clock.advance(HOUR);
  expect((await gate.call(expiring, "app__get")).error.message).toContain("expired");

  const rotating = (await mint(gate, token)).body.token;
  await gate.change((change) => issueToken(change, { id: agent.id }));
  expect((await gate.call(rotating, "app__get")).error.code).toBe("UNAUTHENTICATED");
});
