import { GatehouseError } from "@/lib/core/errors";
import { openEndpoint } from "@/lib/http/endpoint";
import { jsonReply } from "@/lib/http/exchange";

export const getHealth = openEndpoint(async (context) => {
  if (context.stopping.aborted) throw new GatehouseError("GATE_UNAVAILABLE", "The gate is stopping.");
  if (!context.sources.eachTriedOnce) {
    throw new GatehouseError("GATE_UNAVAILABLE", "The gate is still connecting to its sources.");
  }
  await context.snapshots.confirmed();
  return jsonReply({ status: "ok" });
});
