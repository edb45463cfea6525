import type { JsonObject } from "@/lib/json/value";
import { pick } from "./keywords";
import { BOUNDS, isRemoved, type Narrowing } from "./overlay";

/**
 * What an overlay demands, as a schema of its own. It owes nothing to the tool's schema, so it holds however that
 * is written. The gate, unlike an agent, may send hidden and fixed arguments.
 */
export function limitsOf(narrowing: Narrowing, sender: "agent" | "gate"): JsonObject {
  const members = Object.entries(narrowing.properties ?? {});
  return {
    ...pick(narrowing as JsonObject, [...BOUNDS, "type", "enum", "pattern"]),
    ...(narrowing.items && { items: limitsOf(narrowing.items, sender) }),
    required: members.filter(([, member]) => member.required).map(([name]) => name),
    properties: Object.fromEntries(
      members.map(([name, member]) => [
        name,
        isRemoved(member) ? sender === "gate" : limitsOf(member, sender),
      ]),
    ),
  };
}
