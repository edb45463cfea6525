import type { Keys } from "@/lib/crypto/keys";
import { seedOf } from "@/lib/flow/fingerprints/fingerprint";
import { RunMemory } from "@/lib/flow/run-memory";
import type { AdmittedCall } from "@/lib/gate/call";
import { Inspector, type Surroundings } from "@/lib/gate/inspector";
import type { Snapshot } from "@/lib/gate/snapshot";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { textOf } from "@/lib/trial/shown-outcome";

/** One run of a case. Its results pass through the gate's own inspector, and are remembered in memory. */
export class RehearsedRun {
  readonly memory: RunMemory;
  readonly #surroundings: Surroundings;

  constructor(snapshot: Snapshot, keys: Keys, now: () => number) {
    const seed = seedOf(keys);
    this.memory = new RunMemory(seed);
    this.#surroundings = {
      keys,
      limits: snapshot.limits,
      clock: { now },
      snapshots: { latest: snapshot },
      flow: { seed, toStore: (_runId, read, remembrance) => void this.memory.add(read, remembrance) },
    };
  }

  /** Returns the text that the agent would get. */
  async receive(call: AdmittedCall, written: Json | undefined): Promise<string> {
    const inspector = new Inspector(this.#surroundings, call);
    const { content, isError } = await inspector.result(toResult(written));
    inspector.toRemember({ isError: isError === true });
    if (inspector.findings.some(({ tightens }) => tightens)) {
      this.memory.planted = { ...call.identity, at: this.#surroundings.clock.now() };
    }
    if (inspector.blockedBy) return "RESULT_BLOCKED";
    return [...(content as Json[]).map(textOf), ...inspector.notices].join("\n");
  }
}

function toResult(written: Json | undefined): JsonObject {
  if (written === undefined) return { content: [] };
  if (isJsonObject(written) && Array.isArray(written.content)) return written;
  return {
    content: [{ type: "text", text: typeof written === "string" ? written : stringifyJson(written) }],
  };
}
