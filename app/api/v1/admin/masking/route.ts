import { getMasking } from "@/lib/api/admin";
import { toRoute } from "@/lib/http/route";

export const GET = toRoute(getMasking);
