import { expect, test } from "vitest";
import { startDecisionPoint } from "@/test/decision-point";
import { startShop } from "@/test/policy";

test("a decision point's answer is followed, and anything unclear denies", async () => {
  const point = await startDecisionPoint();
  const { call, firstRecord } = await startShop({
    name: "opa",
    consult: { url: point.url, token: "t0ken", timeoutMs: 1500 },
  });
  const cases = [
    ["put", { body: { result: true } }, "done", "no objection"],
    ["drop", { body: { result: { allow: true } } }, "pending", "no objection"],
    ["put", { body: { result: false } }, "denied", "deny (decision point)"],
    ["put", { body: { result: { verdict: "hold" } } }, "pending", "hold (decision point)"],
    ["drop", { body: { result: { verdict: "allow" } } }, "done", "allow (decision point)"],
    ["put", { body: {} }, "denied", "deny (failed: undefined)"],
    ["put", { body: { result: "true" } }, "denied", "deny (failed: undefined)"],
    ["put", { status: 500, body: { result: true } }, "denied", "deny (failed: http_500)"],
    ["put", { body: "<html>" }, "denied", "deny (failed: no_answer)"],
    ["put", { hang: true }, "denied", "deny (failed: timeout)"],
  ];

  for (const [tool, note, status, ruling] of cases) {
    const outcome = await call(tool, { note });
    expect([note, outcome.status, (await firstRecord(outcome)).rules.opa]).toEqual([note, status, ruling]);
  }
  expect(point.requests[0]).toMatchObject({
    path: "/v1/data/gate/allow",
    authorization: "Bearer t0ken",
    input: { agent: { name: "bot" }, tool: { name: "app__put", effect: "write" } },
  });
  point.stop();
  expect((await call("get", { note: {} })).code).toBe("POLICY_DENIED");
});
