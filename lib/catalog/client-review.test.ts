import { expect, it } from "vitest";
import { exportConfig } from "@/lib/config/export";
import { adminTokenActor as admin } from "@/lib/core/actor";
import { prepareTrial } from "@/lib/trial/try-tool";
import { configFrom } from "@/test/config";
import { startGate } from "@/test/gate";
import { listOffers } from "./client-offers";
import { acceptAndGrant, findNewOwnTools } from "./client-review";

it("accepts, classifies and grants an application's own tools in one step, or not at all", async () => {
  const gate = await startGate();
  const { id: agentId, token } = await gate.addAgent("bot", []);
  const offer = (...tools) => gate.request("/api/v1/client-tools", { token, body: { tools } });
  const use = async (tool) =>
    (await gate.request("/api/v1/client-calls", { token, body: { tool, waitSeconds: 0 } })).body;
  const [look, mail] = ["look", "mail"].map((name) => ({ name, inputSchema: { type: "object" } }));
  Object.assign(mail, { annotations: { "gatehouse/content": "public" } });
  const waiting = () => findNewOwnTools(gate.context, admin, { agentId });
  const accept = ({ sourceId, tools }) =>
    gate.change((change) =>
      acceptAndGrant(change, {
        agentId,
        sourceId,
        tools: tools.map(({ id, offeredPin }) => ({ id, offeredPin, effect: "read" })),
      }),
    );

  expect(await waiting()).toBeUndefined();
  await offer(look, mail);
  const seen = await waiting();
  expect(seen.tools[1]).toMatchObject({ content: "records", offeredContent: "public" });
  await offer(look, { ...mail, description: "Changed since." });
  await expect(accept(seen)).rejects.toMatchObject({ code: "CONFLICT" });
  expect(await use("bot__look")).toMatchObject({ code: "TOOL_NOT_GRANTED" });

  await accept(await waiting());
  expect(await use("bot__look")).toMatchObject({ status: "cleared" });
  expect(await waiting()).toBeUndefined();
  expect(await prepareTrial(gate.context, admin, seen.tools[0].id)).toBeUndefined();
  expect(await listOffers(gate.context, admin, { id: seen.sourceId, name: "bot" })).toMatchObject([
    { agent: { name: "bot" }, count: 1 },
    { agent: { name: "bot" }, count: 2 },
  ]);

  const exported = await configFrom((await exportConfig(gate.context)).text, { AGENT_BOT_TOKEN: token });
  expect(exported.sources).toMatchObject([{ name: "bot", settings: { kind: "client" } }]);

  for (const tools of [[look, look], [{}]]) expect((await offer(...tools)).status).toBe(400);
});
