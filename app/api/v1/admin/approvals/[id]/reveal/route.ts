import { postReveal } from "@/lib/api/approvals";
import { toRoute } from "@/lib/http/route";

export const POST = toRoute(postReveal);
