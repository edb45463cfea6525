import { setModelAccess } from "@/lib/models/access";
import { saveContract } from "@/lib/models/manage-contracts";
import { addProvider } from "@/lib/models/manage-providers";
import type { TestGate } from "./gate";

export const PROVIDER_KEY = "the-provider-key-of-the-tests";

/** `fields` has at least the `url` of a mock that the test started. */
export function addTestProvider(gate: TestGate, name: string, fields: object) {
  return gate.change((change) => addProvider(change, { name, api: "openai", key: PROVIDER_KEY, ...fields }));
}

/** `fields` may have `modelContent` and `contract`. */
export function grantModels(gate: TestGate, agentId: string, models: string[], fields: object = {}) {
  return gate.change((change) => setModelAccess(change, { id: agentId, models, ...fields }));
}

export function addContract(gate: TestGate, name: string, schema: object, fields: object = {}) {
  return gate.change((change) => saveContract(change, { name, schema, ...fields }));
}
