import { toRoute } from "@/lib/http/route";
import { postRevocation } from "@/lib/oauth/endpoints";

export const POST = toRoute(postRevocation);
