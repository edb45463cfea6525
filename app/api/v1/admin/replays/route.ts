import { postReplay } from "@/lib/api/replay";
import { toRoute } from "@/lib/http/route";

export const POST = toRoute(postReplay);
