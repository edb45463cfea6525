import { getStandingProposal } from "@/lib/api/approvals";
import { toRoute } from "@/lib/http/route";

export const GET = toRoute(getStandingProposal);
