import { postCall } from "@/lib/api/calls";
import { toRoute } from "@/lib/http/route";

export const POST = toRoute(postCall);
