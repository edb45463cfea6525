import { postToolDismissal } from "@/lib/api/admin";
import { toRoute } from "@/lib/http/route";

export const POST = toRoute(postToolDismissal);
