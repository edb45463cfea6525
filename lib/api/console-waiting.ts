import { viewerFromCookies } from "@/lib/auth/session-cookie";
import { GatehouseError } from "@/lib/core/errors";
import { openEndpoint } from "@/lib/http/endpoint";
import { jsonReply } from "@/lib/http/exchange";
import { waitingFor } from "@/lib/outreach/waiting-for";

/** What a browser makes its notifications from, each time that it hears of a change. */
export const consoleWaiting = openEndpoint(async (context, request) => {
  const viewer = await viewerFromCookies(context, (name) => request.header(name));
  if (!viewer) throw new GatehouseError("UNAUTHENTICATED", "Sign in to the console first.");
  return jsonReply(await waitingFor(context, viewer.actor));
});
