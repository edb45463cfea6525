import type { IncomingMessage } from "node:http";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import { type HostName, hookHeaders, hookPath } from "../wire";

interface GateReply {
  /** For the host, as it is. */
  text: string;
  /** Why the gate could not read the event, if it could not. */
  unread?: string;
}

/** Rejects, with a message for the user, unless the gate itself has answered in full. */
export async function askGate(
  gate: URL,
  host: HostName,
  headers: Record<string, string>,
  body: Buffer,
): Promise<GateReply> {
  const { response, text } = await post(new URL(hookPath(host), gate), headers, body).catch((error) => {
    throw new Error(
      `Gatehouse at ${gate.origin} cannot be reached (${error.code}). Start it, then try again.`,
    );
  });

  const reply = objectIn(text);
  if (response.statusCode !== 200) {
    const cause = isJsonObject(reply?.error) ? `: ${reply.error.message}` : ".";
    throw new Error(`${gate.origin} answered with HTTP ${response.statusCode}${cause}`);
  }
  // A host takes any JSON that it does not know, such as another server's, for consent.
  if (!reply || !Object.keys(reply).every((key) => REPLY_KEYS.includes(key))) {
    throw new Error(`${gate.origin} did not answer as Gatehouse does.`);
  }
  return { text: text.trim(), unread: response.headers[hookHeaders.unread] && String(reply.reason) };
}

const REPLY_KEYS = ["hookSpecificOutput", "systemMessage", "decision", "reason"];

function post(url: URL, headers: Record<string, string>, body: Buffer) {
  const { request } = process.getBuiltinModule(url.protocol === "https:" ? "node:https" : "node:http");
  const options = { method: "POST", headers: { ...headers, "content-type": "application/json" } };

  return new Promise<{ response: IncomingMessage; text: string }>((resolve, reject) => {
    const outgoing = request(url, options, (response) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk) => chunks.push(chunk));
      response.on("end", () => resolve({ response, text: Buffer.concat(chunks).toString() }));
      response.on("error", reject);
    });
    outgoing.on("error", reject).end(body);
  });
}

function objectIn(text: string): JsonObject | undefined {
  try {
    const value = JSON.parse(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
