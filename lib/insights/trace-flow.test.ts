import { expect, test } from "vitest";
import { adminTokenActor } from "@/lib/core/actor";
import { CUSTOMERS, startCompany } from "@/test/company";
import { addRules } from "@/test/policy";
import { idsOf, startGateWithAgents } from "@/test/traffic";
import { getTrace, listTraces } from "./traces";

test("the calls that flow control stopped are listed, all or by their cause", async () => {
  const { gate, call, newRun } = await startCompany();
  const read = await call("crm__find");
  const refused = await call("chat__post", { text: CUSTOMERS[0].email });
  const held = await call("chat__post", { text: "Hello" });
  const elsewhere = await call("chat__post", { text: "Write to ann@example.org" }, await newRun());
  await call("crm__replace");
  await addRules(gate, { name: "lift", verdict: "allow", overrides: ["after_confidential_read"] });
  expect((await call("chat__post", { text: "Bye" })).status).toBe("done");

  const list = async (query) => idsOf(await listTraces(gate.context, adminTokenActor, query));
  expect(await list({ flow: "stopped" })).toEqual([elsewhere.id, held.id, refused.id]);
  expect(await list({ cause: read.id })).toEqual([held.id, refused.id]);
  expect(await list({ cause: "%" })).toEqual([]);
});

test("a member sees the payloads of their own agents only", async () => {
  const { gate, context, member, mine, other } = await startGateWithAgents();
  const [own, foreign] = await Promise.all(
    [mine, other].map(({ token }) => gate.call(token, "crm__look", { m: "a note" })),
  );
  expect((await getTrace(context, member, own.id)).records[0].payload.arguments.text).toContain("a note");
  await expect(getTrace(context, member, foreign.id)).rejects.toMatchObject({ code: "NOT_FOUND" });
});
