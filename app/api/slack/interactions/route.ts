import { postSlackInteraction } from "@/lib/api/slack";
import { toRoute } from "@/lib/http/route";

export const POST = toRoute(postSlackInteraction);
