import { expect, it } from "vitest";
import { startScene } from "@/test/scene";
import { hasOnlyClientTools } from "./client-use";

it("knows an agent whose only tools are those that it offered", async () => {
  const { gate } = await startScene();
  const own = await gate.addAgent("own", []);
  const mixed = await gate.addAgent("mixed", ["app__*"]);
  expect(hasOnlyClientTools(gate.context, own.id)).toBe(false);

  const body = { tools: [{ name: "look", inputSchema: { type: "object" } }] };
  for (const { token } of [own, mixed]) await gate.request("/api/v1/client-tools", { token, body });
  expect(hasOnlyClientTools(gate.context, own.id)).toBe(true);
  expect(hasOnlyClientTools(gate.context, mixed.id)).toBe(false);
});
