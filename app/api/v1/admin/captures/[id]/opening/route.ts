import { postOpening } from "@/lib/api/audit";
import { toRoute } from "@/lib/http/route";

export const POST = toRoute(postOpening);
