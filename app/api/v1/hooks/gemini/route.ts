import { postGeminiHook } from "@/lib/hooks/endpoint";
import { toRoute } from "@/lib/http/route";

export const POST = toRoute(postGeminiHook);
