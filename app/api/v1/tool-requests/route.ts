import { postToolRequest } from "@/lib/api/tool-requests";
import { toRoute } from "@/lib/http/route";

export const POST = toRoute(postToolRequest);
