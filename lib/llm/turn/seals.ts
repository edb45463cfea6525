import type { Keys } from "@/lib/crypto/keys";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import type { Json } from "@/lib/json/value";
import { malformed } from "../dialects/reading";

/** Base64 itself, like the signatures that it takes the place of. */
const PREFIX = "GatehouseSealed1";

const boundTo = (agentId: string) => `reasoning for ${agentId}`;

/** The client carries reasoning from one turn to the next without being able to read it, and nothing is stored. */
export function sealReasoning(keys: Keys, agentId: string, reasoning: Json): string {
  return PREFIX + Buffer.from(keys.seal(boundTo(agentId), stringifyJson(reasoning))).toString("base64");
}

export function openReasoning(keys: Keys, agentId: string, text: Json | undefined): Json | undefined {
  if (typeof text !== "string" || !text.startsWith(PREFIX)) return undefined;
  const opened = keys.tryOpen(boundTo(agentId), Buffer.from(text.slice(PREFIX.length), "base64"));
  if (opened !== undefined) return parseJson(opened);
  throw malformed(
    "signature",
    "of a reasoning block was altered, or was given to another agent. Remove the block",
  );
}
