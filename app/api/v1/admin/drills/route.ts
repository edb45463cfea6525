import { getDrills, postDrills } from "@/lib/api/drills";
import { toRoute } from "@/lib/http/route";

export const GET = toRoute(getDrills);
export const POST = toRoute(postDrills);
