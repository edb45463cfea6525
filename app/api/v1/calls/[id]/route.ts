import { deleteCall, getCall } from "@/lib/api/calls";
import { toRoute } from "@/lib/http/route";

export const GET = toRoute(getCall);
export const DELETE = toRoute(deleteCall);
