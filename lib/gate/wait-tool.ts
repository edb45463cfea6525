import { z } from "zod";
import { BUILT_IN_SOURCE, prefixOf } from "@/lib/catalog/names";
import { parseInput } from "@/lib/core/input";
import type { JsonObject } from "@/lib/json/value";
import { requestToolDefinition } from "./requests/definition";

export const WAIT_TOOL = `${prefixOf(BUILT_IN_SOURCE)}wait`;
export const WITHDRAW_TOOL = `${prefixOf(BUILT_IN_SOURCE)}withdraw`;

const waitArguments = z.strictObject({
  id: z.string().describe("The id that came with APPROVAL_PENDING."),
});

const waitToolDefinition = {
  name: WAIT_TOOL,
  title: "Wait for an approval",
  description:
    "Waits for a call that answered APPROVAL_PENDING, and returns that call's result once a person has approved it. If it is still pending, call this again. It never runs anything a second time.",
  inputSchema: z.toJSONSchema(waitArguments) as JsonObject,
  annotations: { readOnlyHint: true, openWorldHint: false },
};

const withdrawToolDefinition = {
  name: WITHDRAW_TOOL,
  title: "Withdraw a request for approval",
  description:
    "Takes back a call that answered APPROVAL_PENDING and is no longer needed, so that nobody is asked and it never runs. It answers CALL_WITHDRAWN, or with the call's outcome if that came first.",
  inputSchema: waitToolDefinition.inputSchema,
  annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
};

/** Every agent has these, whatever its grants. */
export const builtInDefinitions: JsonObject[] = [
  waitToolDefinition,
  withdrawToolDefinition,
  requestToolDefinition,
];

/** Returns the id of a call, or of its approval. */
export function readWaitArguments(args: JsonObject): string {
  return parseInput(waitArguments, args).id;
}
