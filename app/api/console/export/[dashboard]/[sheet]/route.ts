import { consoleExport } from "@/lib/api/console-export";
import { toRoute } from "@/lib/http/route";

export const GET = toRoute(consoleExport);
