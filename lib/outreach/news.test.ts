import { expect, test } from "vitest";
import { addPerson, channelTo, expectDeliveries } from "@/test/channels";
import { startGate } from "@/test/gate";
import { startShop } from "@/test/policy";
import { startWebhookReceiver } from "@/test/receivers";
import { dumpDatabase, everyEffect, startScene } from "@/test/scene";
import { temporaryFolder } from "@/test/temporary-folder";
import { tool } from "@/test/tools";
import { waitingFor } from "./waiting-for";

test("the tools that one listing quarantines make one message, which names only those", async () => {
  const { gate, upstream } = await startScene();
  const { requests } = await channelTo(gate, startWebhookReceiver());
  const offer = (...names) => {
    const added = names.map((name) => tool(name, "read", { description: "words that nobody has reviewed" }));
    upstream.setTools([...everyEffect(), ...added], { notify: false });
    return gate.context.sources.checkNow(upstream.id);
  };

  await offer("one", "two");
  await offer("one", "two");
  await offer("one", "two", "three");
  await expectDeliveries(gate, { status: "sent" }, { status: "sent" });
  expect(requests.map(({ event }) => event)).toMatchObject([
    {
      type: "tool.quarantined",
      data: { title: "Quarantined: 2 tools of app", tools: ["app__one", "app__two"] },
    },
    { type: "tool.quarantined", data: { tools: ["app__three"] } },
  ]);
  expect(requests[0].body).not.toContain("nobody has reviewed");
});

test("a browser hears only of what its person may decide", async () => {
  const { gate, call } = await startShop({
    name: "refunds",
    tools: ["app__put"],
    verdict: "hold",
    approvers: { group: "finance" },
  });
  const [refund, drop] = [await call("put"), await call("drop")].map(({ approvalId }) => approvalId);
  const idsFor = async (...person) =>
    (await waitingFor(gate.context, (await addPerson(gate, ...person)).actor)).ids;

  expect(await idsFor("Ada", "approver", ["finance"])).toEqual([drop, refund]);
  expect(await idsFor("Bo", "admin")).toEqual([drop]);
  expect(await idsFor("Cy", "auditor", ["finance"])).toEqual([]);
});

test("a message has the effect in one masked sentence, and nothing else of the arguments", async () => {
  const gate = await startGate();
  await gate.addSource("docs", {
    kind: "files",
    root: temporaryFolder({ "to jane.doe@acme-mail.com": "old words" }),
  });
  const { token } = await gate.addAgent("bot", ["docs__*"]);
  const { requests } = await channelTo(gate, startWebhookReceiver());
  await gate.call(
    token,
    "docs__write",
    { path: "to jane.doe@acme-mail.com", content: "new words" },
    { waitSeconds: 0 },
  );
  await expectDeliveries(gate, { status: "sent" });

  expect(requests[0].event.data).toMatchObject({
    sentence: expect.stringMatching(/^Overwrites to j\S*\*/),
    status: "pending",
  });
  expect(requests[0].body + (await dumpDatabase(gate))).not.toMatch(/jane\.doe|old words|new words/);
});
