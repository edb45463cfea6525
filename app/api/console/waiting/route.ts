import { consoleWaiting } from "@/lib/api/console-waiting";
import { toRoute } from "@/lib/http/route";

export const GET = toRoute(consoleWaiting);
