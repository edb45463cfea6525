import { consoleChanges } from "@/lib/api/console-changes";
import { toRoute } from "@/lib/http/route";

export const GET = toRoute(consoleChanges);
