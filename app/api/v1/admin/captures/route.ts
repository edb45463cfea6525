import { getCaptures } from "@/lib/api/audit";
import { toRoute } from "@/lib/http/route";

export const GET = toRoute(getCaptures);
