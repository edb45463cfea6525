import { randomBytes } from "node:crypto";
import { DEFAULT_NEGOTIATED_PROTOCOL_VERSION } from "@modelcontextprotocol/server";
import type { Keys } from "@/lib/crypto/keys";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import type { Client } from "./client";

const REMEMBERED_SESSIONS = 10_000;

/** The capabilities that a source's questions depend on, and their parts. Nothing else is kept, so ids stay short. */
const KEPT_CAPABILITIES = { elicitation: ["form", "url"], sampling: ["tools", "context"], roots: [] };

type Contents = Pick<Client, "session" | "version" | "capabilities">;

export const SESSIONLESS_CLIENT = legacyClient({
  session: "",
  version: DEFAULT_NEGOTIATED_PROTOCOL_VERSION,
  capabilities: {},
});

/**
 * A legacy session's id is the session itself, sealed for one run, so every process can serve it and it outlives
 * a restart. Opening an id costs as much as the rest of a request, so those in use are remembered.
 */
export class Sessions {
  readonly #keys: Keys;
  readonly #recent = new Map<string, { runId: string; client: Client }>();

  constructor(keys: Keys) {
    this.#keys = keys;
  }

  /** Returns the new session's id. */
  begin(runId: string, version: string, declared: JsonObject): string {
    const session = randomBytes(12).toString("base64url");
    const contents: Contents = { session, version, capabilities: keptCapabilities(declared) };
    return Buffer.from(this.#keys.seal(boundTo(runId), stringifyJson(contents))).toString("base64url");
  }

  /** Undefined unless this installation gave the id to this run. */
  find(runId: string, id: string): Client | undefined {
    const known = this.#recent.get(id);
    if (known) return known.runId === runId ? known.client : undefined;

    const text = this.#keys.tryOpen(boundTo(runId), Buffer.from(id, "base64url"));
    if (text === undefined) return undefined;
    const client = legacyClient(parseStored<Contents>(text));
    if (this.#recent.size >= REMEMBERED_SESSIONS) this.#recent.clear();
    this.#recent.set(id, { runId, client });
    return client;
  }
}

function boundTo(runId: string): string {
  return `MCP session of ${runId}`;
}

function legacyClient(contents: Contents): Client {
  return { era: "legacy", ...contents, logSeverity: 0 };
}

function keptCapabilities(declared: JsonObject): JsonObject {
  const kept: JsonObject = {};
  for (const [name, parts] of Object.entries(KEPT_CAPABILITIES)) {
    const capability = declared[name];
    if (!isJsonObject(capability)) continue;
    kept[name] = Object.fromEntries(parts.filter((part) => part in capability).map((part) => [part, {}]));
  }
  return kept;
}
