import { postErasure } from "@/lib/api/audit";
import { toRoute } from "@/lib/http/route";

export const POST = toRoute(postErasure);
