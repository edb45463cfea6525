import type { Context } from "@/lib/context";
import { Receipts } from "@/lib/receipts/sign";
import type { AdmittedCall } from "./call";

/** Undefined for a call that needed nobody's approval. */
export function receiptsFor(context: Context, { consent, identity, tool, offer }: AdmittedCall) {
  if (!consent) return undefined;
  const call = { aud: tool.sourceName, sub: identity.agentId, jti: identity.traceId, tool: offer.name };
  return new Receipts(context, { ...call, ...consent });
}
