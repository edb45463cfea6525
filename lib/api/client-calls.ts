import { z } from "zod";
import { offerClientTools } from "@/lib/catalog/client-tools";
import { parseInput } from "@/lib/core/input";
import { admitClientCall } from "@/lib/gate/client/admit";
import { settleClientCall } from "@/lib/gate/client/settle";
import { readJson } from "@/lib/http/body";
import { agentEndpoint } from "@/lib/http/endpoint";
import { jsonReply } from "@/lib/http/exchange";
import { replyWhenReady } from "@/lib/http/keep-alive";
import { jsonObjectSchema } from "@/lib/json/schema";
import { callRequestSchema, withApprovalUrl } from "./calls";

const definitionSchema = jsonObjectSchema
  .refine(({ name }) => typeof name === "string" && name !== "", "needs a name")
  .meta({ type: "object" });

export const clientToolsSchema = z.strictObject({
  source: z.string().optional().describe("A client source. Defaults to the agent's own, made on first use."),
  tools: z
    .array(definitionSchema)
    .refine((tools) => new Set(tools.map(({ name }) => name)).size === tools.length, "holds a name twice")
    .describe("MCP tool definitions."),
});

export const clientCallSchema = callRequestSchema.extend({
  tool: z.string().describe("Its `exposedName`."),
  pin: z.string().optional().describe("From its registration. The call is denied unless that is accepted."),
});

export const clientResultSchema = z.strictObject({
  id: z.string().describe("Of the cleared call."),
  tool: clientCallSchema.shape.tool,
  arguments: jsonObjectSchema.describe("As they were cleared."),
  result: jsonObjectSchema.describe("An MCP tool result: `content`, `structuredContent`, `isError`."),
});

export const postClientTools = agentEndpoint(async (context, request, caller) => {
  const { source, tools } = parseInput(clientToolsSchema, await readJson(context, request));
  return jsonReply({
    tools: await offerClientTools(context, { source, definitions: tools, offeredBy: caller }),
  });
});

export const postClientCall = agentEndpoint(async (context, request, caller) => {
  const { arguments: args = {}, ...call } = parseInput(clientCallSchema, await readJson(context, request));
  const judgement = admitClientCall(context, caller, {
    entry: "sdk",
    ...call,
    arguments: args,
    connection: request,
  });
  return replyWhenReady(
    context,
    caller,
    judgement.then((answer) => (answer.status === "cleared" ? answer : withApprovalUrl(context, answer))),
  );
});

export const postClientResult = agentEndpoint(async (context, request, caller) => {
  const body = await readJson(context, request, "resultBytes");
  const { id: reference, ...report } = parseInput(clientResultSchema, body);
  const { id, status, code, message, result, notices } = await settleClientCall(context, caller, {
    entry: "sdk",
    reference,
    ...report,
  });
  return jsonReply({ id, status, code, message, result, notices });
});
