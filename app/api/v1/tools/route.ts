import { getTools } from "@/lib/api/calls";
import { toRoute } from "@/lib/http/route";

export const GET = toRoute(getTools);
