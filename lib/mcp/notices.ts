import type { Context } from "@/lib/context";
import type { JsonObject } from "@/lib/json/value";
import { objectOr } from "@/lib/json/value";
import { EVERY_PROCESS, type Letter, type Sender } from "./mail";
import { sendAnswer } from "./questions-legacy";
import { isRequestId } from "./rpc";

/** Acts on a legacy client's notification or response. What it concerns may be in another process. */
export async function takeNotice(context: Context, sender: Sender, message: JsonObject): Promise<void> {
  if (message.method === undefined) return sendAnswer(context, sender, message);

  const { requestId } = objectOr(message.params);
  if (message.method !== "notifications/cancelled" || !isRequestId(requestId)) return;
  const letter = { kind: "cancel", ...sender, requestId } as const;
  if (!cancelRequest(context, letter)) await context.mcp.mail.send(EVERY_PROCESS, letter);
}

/** Tells whether the request was here. */
export function cancelRequest(context: Context, letter: Letter & { kind: "cancel" }): boolean {
  const matches = context.mcp.exchanges.members.filter(
    ({ request, client, caller }) =>
      request.id === letter.requestId &&
      client.era === "legacy" &&
      client.session === letter.session &&
      caller.run.id === letter.runId,
  );
  // Clients without a session may use the same id at once, and then nobody can tell whose is meant.
  if (matches.length === 1) matches[0]?.cancel();
  return matches.length > 0;
}

export function setLogLevel(context: Context, letter: Letter & { kind: "log level" }): void {
  const client = context.mcp.sessions.find(letter.runId, letter.sessionId);
  if (client) client.logSeverity = letter.severity;
}
