import { z } from "zod";
import { BUILT_IN_SOURCE, prefixOf } from "@/lib/catalog/names";
import { parseInput } from "@/lib/core/input";
import type { JsonObject } from "@/lib/json/value";

export const WAIT_TOOL = `${prefixOf(BUILT_IN_SOURCE)}wait`;

const waitArguments = z.strictObject({
  id: z.string().describe("The id that came with APPROVAL_PENDING."),
});

export const waitToolDefinition = {
  name: WAIT_TOOL,
  title: "Wait for an approval",
  description:
    "Waits for a call that answered APPROVAL_PENDING, and returns that call's result once a person has approved it. If it is still pending, call this again. It never runs anything a second time.",
  inputSchema: z.toJSONSchema(waitArguments) as JsonObject,
  annotations: { readOnlyHint: true, openWorldHint: false },
};

/** Returns the id of a call, or of its approval. */
export function readWaitArguments(args: JsonObject): string {
  return parseInput(waitArguments, args).id;
}
