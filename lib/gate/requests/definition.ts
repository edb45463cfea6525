import { z } from "zod";
import { REQUEST_TOOL } from "@/lib/core/request-tool";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import type { RequestOutcome } from "@/lib/wire/tool-requests";
import type { Answer } from "../call";

const LONGEST_NEED = 500;

export const needSchema = z.strictObject({
  need: z
    .string()
    .trim()
    .min(1, "is required")
    .max(LONGEST_NEED, `may have at most ${LONGEST_NEED} characters`)
    .describe("What you need to do, in one sentence. Name the service if you know it, and leave out data."),
});

export const requestToolDefinition: JsonObject = {
  name: REQUEST_TOOL,
  title: "Ask for a tool",
  description:
    "Asks for a tool that is not in your list. Say what you need to do. It is granted at once, or a person is asked, or nothing matches. Once it is granted, list the tools again and call it.",
  inputSchema: z.toJSONSchema(needSchema) as JsonObject,
  annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
};

export const NO_MATCH: RequestOutcome = {
  status: "no_match",
  tools: [],
  message: "No tool matches this need. Describe it in other words, or go on without it.",
};

export function alreadyGranted(tools: string[]): RequestOutcome {
  const message = "You already have this. If it is not what you need, say more exactly what is.";
  return { status: "granted", tools, message };
}

export function newlyGranted(tool: string, expiresAt: Date | null): RequestOutcome {
  const message = "Granted. List the tools again to see its arguments.";
  return {
    status: "granted",
    tools: [tool],
    message,
    ...(expiresAt && { expiresAt: expiresAt.toISOString() }),
  };
}

/** As the result of the built-in tool. */
export function toAnswer(outcome: RequestOutcome): Answer {
  const structuredContent = outcome as JsonObject;
  const content = [{ type: "text", text: stringifyJson(structuredContent) }];
  return { status: "done", result: { content, structuredContent } };
}
