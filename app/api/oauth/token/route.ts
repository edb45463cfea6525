import { toRoute } from "@/lib/http/route";
import { postToken } from "@/lib/oauth/endpoints";

export const POST = toRoute(postToken);
