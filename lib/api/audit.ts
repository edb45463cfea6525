import {
  captureRequestSchema,
  capturingOf,
  listCaptures,
  openCapture,
  setCapture,
} from "@/lib/audit/capture";
import { requestErasure } from "@/lib/audit/erasure";
import { getCheckpointKey, getLatestCheckpoint, requestCheckpoint } from "@/lib/audit/views";
import { parseInput } from "@/lib/core/input";
import { readJson } from "@/lib/http/body";
import { adminEndpoint } from "@/lib/http/endpoint";
import { jsonReply } from "@/lib/http/exchange";
import { applyChange } from "@/lib/records/change";
import { listing, lookup } from "./admin";

export const getKey = lookup(getCheckpointKey);
export const getLatest = lookup(getLatestCheckpoint);
export const postCheckpoint = lookup(requestCheckpoint);
export const getCaptures = listing(listCaptures);
export const postOpening = lookup((context, actor, id) => openCapture(context, actor, { id }));

export const postErasure = adminEndpoint(async (context, request, actor) =>
  jsonReply(await requestErasure(context, actor, await readJson(context, request))),
);

export const postCapture = adminEndpoint(async (context, request, actor) => {
  const { id = "" } = request.params;
  const window = parseInput(captureRequestSchema, await readJson(context, request));
  await applyChange(context, actor, (change) => setCapture(change, { ...window, id }));
  return jsonReply({ capturing: capturingOf(context, id) });
});
