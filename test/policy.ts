import { saveRule } from "@/lib/policy/store";
import type { TestGate } from "./gate";
import { startScene } from "./scene";
import { tool } from "./tools";

const properties = {
  amount: { type: "number" },
  limit: { type: "integer", minimum: 1 },
  customer: { type: "string" },
  note: {},
  items: { type: "array", items: { type: "object" } },
};
const inputSchema = { type: "object", properties };

export function addRules(gate: TestGate, ...rules: object[]) {
  return gate.change(async (change) => {
    for (const rule of rules) await saveRule(change, { rule });
  });
}

/** A scene whose three tools take a few typed arguments, with these rules in force. `call` never waits. */
export async function startShop(...rules: object[]) {
  const scene = await startScene([
    tool("get", "read", { inputSchema }),
    tool("put", "write", { inputSchema }),
    tool("drop", "destructive", { inputSchema }),
  ]);
  await addRules(scene.gate, ...rules);
  const call = (name: string, args: object = {}, token = scene.token) =>
    scene.gate.call(token, `app__${name}`, args, { waitSeconds: 0 });
  const firstRecord = async ({ id }) => (await scene.gate.admin(`traces/${id}`)).body.records[0];
  return { ...scene, call, firstRecord };
}
