import { z } from "zod";
import { startRun } from "@/lib/agents/runs";
import { LONGEST_WAIT_SECONDS, waitSecondsSchema } from "@/lib/agents/wait";
import type { Context } from "@/lib/context";
import { parseInput } from "@/lib/core/input";
import type { Outcome } from "@/lib/gate/call";
import { callTool } from "@/lib/gate/call-tool";
import { collectCall } from "@/lib/gate/collect";
import { listDefinitions } from "@/lib/gate/list-tools";
import { withdrawCall } from "@/lib/gate/withdraw";
import { readJson, readQuery } from "@/lib/http/body";
import { agentEndpoint } from "@/lib/http/endpoint";
import { jsonReply } from "@/lib/http/exchange";
import { replyWhenReady } from "@/lib/http/keep-alive";
import { jsonObjectSchema } from "@/lib/json/schema";
import { approvalPath } from "@/lib/outreach/paths";

export const callRequestSchema = z.strictObject({
  tool: z.string().describe("Its name, as the tool list gives it."),
  arguments: jsonObjectSchema.optional(),
  waitSeconds: z
    .number()
    .min(0)
    .max(LONGEST_WAIT_SECONDS)
    .optional()
    .describe("How long to wait for a person. Defaults to the agent's."),
});

export const callQuery = z.strictObject({
  waitSeconds: z.coerce
    .number()
    .pipe(waitSecondsSchema)
    .default(0)
    .describe("How long to wait for an outcome."),
});

export function withApprovalUrl({ site }: Context, outcome: Outcome): Outcome & { approvalUrl?: string } {
  const { status, approvalId } = outcome;
  return status === "pending" && approvalId
    ? { ...outcome, approvalUrl: site.url + approvalPath(approvalId) }
    : outcome;
}

export const postCall = agentEndpoint(async (context, request, caller) => {
  const {
    tool,
    arguments: args = {},
    waitSeconds,
  } = parseInput(callRequestSchema, await readJson(context, request));
  const call = { entry: "rest", tool, arguments: args, waitSeconds, connection: request } as const;
  return replyWhenReady(context, caller, callTool(context, caller, call, request.header("idempotency-key")));
});

export const getCall = agentEndpoint(async (context, request, caller) => {
  const { waitSeconds } = parseInput(callQuery, readQuery(request));
  const outcome = collectCall(context, caller, request.params.id ?? "", { waitSeconds, connection: request });
  return replyWhenReady(
    context,
    caller,
    outcome.then((found) => withApprovalUrl(context, found)),
  );
});

export const deleteCall = agentEndpoint(async (context, request, caller) =>
  jsonReply(await withdrawCall(context, caller, request.params.id ?? "")),
);

export const getTools = agentEndpoint(async (_context, _request, { snapshot, agent }) =>
  jsonReply({ tools: listDefinitions(snapshot, agent, "tool") }),
);

export const postRun = agentEndpoint(async (context, request, caller) =>
  jsonReply(await startRun(context, caller, await readJson(context, request))),
);
