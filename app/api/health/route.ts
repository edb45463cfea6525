import { getHealth } from "@/lib/api/health";
import { toRoute } from "@/lib/http/route";

export const GET = toRoute(getHealth);
