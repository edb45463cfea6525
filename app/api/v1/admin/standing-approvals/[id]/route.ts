import { deleteStandingApproval } from "@/lib/api/approvals";
import { toRoute } from "@/lib/http/route";

export const DELETE = toRoute(deleteStandingApproval);
