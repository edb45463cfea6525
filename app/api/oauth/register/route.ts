import { toRoute } from "@/lib/http/route";
import { postRegistration } from "@/lib/oauth/endpoints";

export const POST = toRoute(postRegistration);
