import { expect, test } from "vitest";
import { revealApproval } from "@/lib/approvals/reveal";
import { stringifyJson } from "@/lib/json/stringify";
import { addPerson } from "@/test/approvers";
import { MEMO, setMasking, startCompany } from "@/test/company";
import { getCall, textOf } from "@/test/scene";

test("a standing approval for a flow hold covers one source and one destination", async () => {
  const { gate, call, read } = await startCompany();
  const post = async (channel, text) => (await call("chat__post", { channel, text })).status;
  await read("crm", MEMO);
  const held = await call("chat__post", { channel: "#a", text: "Hello" });
  const { body: standing } = await gate.admin(`approvals/${held.approvalId}/standing-proposal`);
  await gate.decide(held.approvalId, "approve", { standing });

  expect(await post("#a", "Hello again")).toBe("done");
  expect([await post("#b", "Hello again"), await post("#a", MEMO)]).toEqual(["pending", "pending"]);

  await read(
    "tracker",
    "The audit of the depot found eleven pallets missing, and the insurer has not been told.",
  );
  await read("crm", MEMO);
  expect(await post("#a", "Some stock is gone")).toBe("pending");
});

test("a restored value is shown only by a reveal, through an edit and in a standing approval too", async () => {
  const { gate, agent, call, upstreams } = await startCompany();
  await setMasking(gate, {
    choices: [{ types: ["name"], action: "pseudonym" }],
    restoreIn: [{ tools: ["crm__replace"], arguments: ["text"] }],
  });
  const [, { name }] = JSON.parse(textOf(await call("crm__find")));
  const held = await call("crm__replace", { text: `ask ${name}`, more: 1 });
  const path = `approvals/${held.approvalId}`;
  const shown = async () => (await gate.admin(path)).body.preview.arguments;

  expect(await shown()).toEqual({ text: `ask ${name}`, more: 1 });
  const revealed = await revealApproval(gate.context, await addPerson(gate, "ana"), held.approvalId);
  expect(revealed.arguments.text).toBe("ask Maeve O'Brien");

  await gate.admin(`${path}/edit`, { arguments: { text: "tell Maeve O'Brien", more: 1 } });
  expect(await shown()).toEqual({ text: `tell ${name}`, more: 1 });
  await gate.decide(held.approvalId, "approve", { arguments: { ...(await shown()), more: 2 }, standing: {} });
  await getCall(gate, agent.token, held.id, 15);

  expect(upstreams.crm.calls.at(-1).arguments).toEqual({ text: "tell Maeve O'Brien", more: 2 });
  const listed = stringifyJson((await gate.admin("standing-approvals")).body);
  expect(listed).toContain(`tell ${name}`);
});
