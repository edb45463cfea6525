import { GatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { REQUEST_TOOL } from "@/lib/core/request-tool";
import { callTool } from "@/lib/gate/call-tool";
import { needSchema } from "@/lib/gate/requests/definition";
import { readJson } from "@/lib/http/body";
import { agentEndpoint } from "@/lib/http/endpoint";
import { jsonReply } from "@/lib/http/exchange";
import type { RequestOutcome } from "@/lib/wire/tool-requests";

/** It never waits for a person: the agent does that at `/calls/:id`. */
export const postToolRequest = agentEndpoint(async (context, request, caller) => {
  const args = parseInput(needSchema, await readJson(context, request));
  const call = { entry: "rest", tool: REQUEST_TOOL, arguments: args, waitSeconds: 0 } as const;
  const { status, result, code, message = "", approvalId } = await callTool(context, caller, call);
  if (result) return jsonReply(result.structuredContent);
  if (status === "denied") throw new GatehouseError("FORBIDDEN", message);

  const outcome: RequestOutcome =
    status === "pending"
      ? { status, tools: [], message, approvalId }
      : { status: "no_match", tools: [], message, approvalId, code };
  return jsonReply(outcome);
});
