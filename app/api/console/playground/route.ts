import { toRoute } from "@/lib/http/route";
import { consoleChat } from "@/lib/playground/chat";

export const POST = toRoute(consoleChat);
