import { Keys } from "@/lib/crypto/keys";
import { FlowState } from "@/lib/flow/flow-state";
import { GuardCache } from "@/lib/llm/guard/cache";
import { Ingress, type IngressOptions, type Role } from "@/lib/llm/guard/ingress";
import type { OutputGuard } from "@/lib/llm/guard/output";
import { MaskingPolicy } from "@/lib/masking/policy";
import { maskingSettingsSchema } from "@/lib/masking/settings";

export const keys = Keys.unseal("master", Keys.createSealedRoot("master"));

export type Turn = [Role, string];

/** One process's share of the context, with no database. All have the same keys, as replicas do. */
export function guardProcess(settings: object = {}) {
  const clock = { skipped: 0, now: () => Date.now() + clock.skipped };
  const context = {
    keys,
    clock,
    limits: { fingerprintsPerRun: 2_000_000 },
    guardCache: new GuardCache(clock),
    flow: new FlowState({ clock, keys } as never),
    snapshots: { latest: { masking: new MaskingPolicy(maskingSettingsSchema.parse(settings)) } },
  };
  async function request(turns: Turn[], options: Partial<IngressOptions> = {}) {
    const defaults = { runId: "run_1", agent: "bot", provider: "main", content: "records" } as const;
    const ingress = new Ingress(context as never, { ...defaults, ...options });
    const sent: string[] = [];
    for (const [role, text] of turns) sent.push(await ingress.text(role, text));
    return { ingress, sent };
  }
  return { context, request };
}

export function streamed(output: OutputGuard, chunks: string[]): string {
  const stream = output.stream();
  return chunks.map((chunk) => stream.push(chunk)).join("") + stream.end();
}
