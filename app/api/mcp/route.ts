import { toRoute } from "@/lib/http/route";
import { deleteMcp, getMcp, postMcp } from "@/lib/mcp/endpoint";

export const POST = toRoute(postMcp);
export const GET = toRoute(getMcp);
export const DELETE = toRoute(deleteMcp);
