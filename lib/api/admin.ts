import { dismissDefinition } from "@/lib/catalog/planted";
import { reviewSchema, reviewTool } from "@/lib/catalog/review";
import { getTool, listTools } from "@/lib/catalog/tool-views";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/input";
import { dismissFinding } from "@/lib/flow/findings-dismiss";
import { getFinding, listFindings } from "@/lib/flow/findings-views";
import { readJson, readQuery } from "@/lib/http/body";
import { adminEndpoint } from "@/lib/http/endpoint";
import { type Endpoint, jsonReply } from "@/lib/http/exchange";
import { listGrantEvents } from "@/lib/insights/grant-events";
import { getTrace, listTraces } from "@/lib/insights/traces";
import { viewMasking } from "@/lib/masking/admin/views";
import { applyChange } from "@/lib/records/change";

type Reader<Input> = (context: Context, actor: Actor, input: Input) => Promise<unknown>;

export function listing(list: Reader<Record<string, string>>): Endpoint {
  return adminEndpoint(async (context, request, actor) =>
    jsonReply(await list(context, actor, readQuery(request))),
  );
}

export function lookup(get: Reader<string>): Endpoint {
  return adminEndpoint(async (context, { params }, actor) =>
    jsonReply(await get(context, actor, params.id ?? "")),
  );
}

export const getMasking = listing(viewMasking);
export const getCatalog = listing(listTools);
export const getOneTool = lookup(getTool);
export const getTraces = listing(listTraces);
export const getOneTrace = lookup(getTrace);
export const getFindings = listing(listFindings);
export const getGrantEvents = listing(listGrantEvents);

export const postReview = adminEndpoint(async (context, request, actor) => {
  const { id } = await getTool(context, actor, request.params.id ?? "");
  const review = parseInput(reviewSchema, await readJson(context, request));
  await applyChange(context, actor, (change) => reviewTool(change, id, review));
  return jsonReply(await getTool(context, actor, id));
});

export const postFindingDismissal = adminEndpoint(async (context, { params: { id = "" } }, actor) => {
  await applyChange(context, actor, (change) => dismissFinding(change, id));
  return jsonReply(await getFinding(context, actor, id));
});

export const postToolDismissal = adminEndpoint(async (context, request, actor) => {
  const { id = "" } = request.params;
  const dismissal = await readJson(context, request);
  await applyChange(context, actor, (change) => dismissDefinition(change, id, dismissal));
  return jsonReply(await getTool(context, actor, id));
});
