import { postClientResult } from "@/lib/api/client-calls";
import { toRoute } from "@/lib/http/route";

export const POST = toRoute(postClientResult);
