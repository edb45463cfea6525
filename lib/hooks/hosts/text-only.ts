import { stringifyJson } from "@/lib/json/stringify";
import type { Json, JsonObject } from "@/lib/json/value";
import type { HostName } from "../wire";
import { refusals } from "./refusals";

// For hosts that take less from a hook than Claude Code does.

/** They show a replacement as if the call had been refused, so it says that it was not. */
export function textInPlaceOfResult(output: Json): string {
  const text = typeof output === "string" ? output : stringifyJson(output);
  return `The call ran. This is its result, with secrets hidden by Gatehouse. Never write a mask back.\n\n${text}`;
}

/** A command line is the one argument that they can be told to change. */
export function commandAlone({ command, ...others }: JsonObject): Json | undefined {
  return Object.keys(others).length === 0 ? command : undefined;
}

export function refusalOfChange(host: HostName, event: JsonObject): JsonObject {
  const reason =
    "POLICY_DENIED: This call may run only with other arguments, which this host cannot be given. It did not run.";
  return refusals[host](event, reason);
}
