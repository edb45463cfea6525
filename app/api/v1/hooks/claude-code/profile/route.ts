import { getHookProfile } from "@/lib/api/hook-profile";
import { toRoute } from "@/lib/http/route";

export const GET = toRoute(getHookProfile);
