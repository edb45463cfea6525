import { postClientTools } from "@/lib/api/client-calls";
import { toRoute } from "@/lib/http/route";

export const POST = toRoute(postClientTools);
