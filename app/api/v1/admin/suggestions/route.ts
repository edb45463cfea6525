import { getSuggestions } from "@/lib/api/replay";
import { toRoute } from "@/lib/http/route";

export const GET = toRoute(getSuggestions);
