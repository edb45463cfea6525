import { type JsonObject, objectOr } from "@/lib/json/value";
import type { Host, Ruling } from "./hosts/host";
import { refusals } from "./hosts/refusals";

/** A ruling in the host's format: `{}` for no objection, which leaves the host's own permissions in force. */
export function replyFor(host: Host, input: JsonObject, ruling: Ruling): JsonObject {
  const { refusal, forModel = [], forUser = [] } = ruling;
  const { hookSpecificOutput, ...reply } = refusal
    ? refusals[host.name](input, refusal)
    : host.change(input, ruling);

  const specific = { ...objectOr(hookSpecificOutput) };
  if (forModel.length > 0) specific.additionalContext = forModel.join("\n");
  if (forUser.length > 0) reply.systemMessage = forUser.join("\n");
  if (Object.keys(specific).length === 0) return reply;
  return { ...reply, hookSpecificOutput: { hookEventName: input.hook_event_name ?? null, ...specific } };
}

/** The way every entry point words a refusal: the code, then what to do. */
export function reasonOf({ code, message }: { code?: string; message?: string }): string {
  return [code, message].filter(Boolean).join(": ") || "Gatehouse did not allow this.";
}
