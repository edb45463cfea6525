import { getMetrics } from "@/lib/api/metrics";
import { toRoute } from "@/lib/http/route";

export const GET = toRoute(getMetrics);
