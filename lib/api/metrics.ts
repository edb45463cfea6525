import { GatehouseError } from "@/lib/core/errors";
import { bearerToken, openEndpoint } from "@/lib/http/endpoint";

export const getMetrics = openEndpoint(async ({ keys, telemetry }, request) => {
  const { metrics, metricsTokenHash } = telemetry;
  if (keys.digest("token", bearerToken(request)) !== metricsTokenHash || !metrics) {
    throw new GatehouseError("UNAUTHENTICATED", "Metrics need the token in GATEHOUSE_METRICS_TOKEN.");
  }
  const { contentType, text } = await metrics.scrape();
  return { status: 200, headers: { "content-type": contentType, "cache-control": "no-store" }, body: text };
});
