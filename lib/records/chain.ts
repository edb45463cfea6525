import { newId } from "@/lib/core/ids";
import type { Keys } from "@/lib/crypto/keys";
import type { CallEntry, Entry } from "./entry";

/** Every column that a record's hash covers, but for `data`. */
export interface RecordHead {
  chain: string;
  seq: number;
  /** Milliseconds since the epoch. */
  at: number;
  kind: string;
  actorId?: string | null;
  traceId?: string | null;
  agentId?: string | null;
  runId?: string | null;
  tool?: string | null;
  status?: string | null;
}

/** Stored hashes depend on this exact text. */
export function headText(head: RecordHead): string {
  return JSON.stringify({
    chain: head.chain,
    seq: head.seq,
    at: head.at,
    kind: head.kind,
    actor_id: head.actorId ?? undefined,
    trace_id: head.traceId ?? undefined,
    agent_id: head.agentId ?? undefined,
    run_id: head.runId ?? undefined,
    tool: head.tool ?? undefined,
    status: head.status ?? undefined,
  });
}

/** `previous` is empty for a chain's first record. */
export function recordHash(keys: Keys, previous: string, head: string, data: string): string {
  return keys.digest("chain", `${previous}\n${head}\n${data}`);
}

/** One writer's unbroken sequence of records. Once a write has failed it must not be used again. */
export class Chain {
  readonly #keys: Keys;
  readonly #id: string;
  #length = 0;
  #lastHash = "";

  constructor(keys: Keys, now: number) {
    this.#keys = keys;
    this.#id = newId("chn", now);
  }

  get id(): string {
    return this.#id;
  }

  get length(): number {
    return this.#length;
  }

  /** Links the entry to the one before it, and returns its row as JSON text. */
  link(entry: Entry, at: number): string {
    const { actorId, traceId, agentId, runId, tool, status, opensDispatch, closesDispatch } =
      entry as Partial<CallEntry>;
    const seq = ++this.#length;
    const head = headText({
      chain: this.#id,
      seq,
      at,
      kind: entry.kind,
      actorId,
      traceId,
      agentId,
      runId,
      tool,
      status,
    });
    const data = storableJson(entry.data);
    this.#lastHash = recordHash(this.#keys, this.#lastHash, head, data);

    const opens = opensDispatch ? `,"opens":"${opensDispatch}"` : "";
    const closes = closesDispatch ? `,"closes":true` : "";
    return `${head.slice(0, -1)},"data":${data},"hash":"${this.#lastHash}"${opens}${closes}}`;
  }
}

/** PostgreSQL refuses NUL and lone surrogates, and one refused row would fail every call in its commit. */
function storableJson(data: object): string {
  const text = JSON.stringify(data);
  if (!text.includes("\\u")) return text;
  return text.replace(/\\\\|\\u0000|\\ud[89a-f][0-9a-f]{2}/g, (escaped) =>
    escaped === "\\\\" ? escaped : "\uFFFD",
  );
}
