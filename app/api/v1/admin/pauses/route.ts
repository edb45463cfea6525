import { getCurrentPauses, postPause } from "@/lib/api/approvals";
import { toRoute } from "@/lib/http/route";

export const GET = toRoute(getCurrentPauses);
export const POST = toRoute(postPause);
