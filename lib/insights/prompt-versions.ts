import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { agentName } from "@/lib/core/no-agent";
import type { CallDetails } from "@/lib/records/entry";

const MOST_RECORDS = 5000;
const MOST_VERSIONS = 100;

/** One system prompt of one agent. Its text is kept nowhere. */
export interface PromptVersion {
  agent: string;
  digest: string;
  asksForReasoning: boolean;
  calls: number;
  lastUsedAt: Date;
  lastTraceId: string;
}

/** Those that ask for visible reasoning come first, and then the latest used. */
export async function listPromptVersions({ db, snapshots }: Context, actor: Actor): Promise<PromptVersion[]> {
  authorize(actor, "see every agent");
  const records = await db.record.findMany({
    where: { kind: { in: ["model.started", "model.ended"] } },
    select: { agentId: true, traceId: true, at: true, data: true },
    orderBy: { id: "desc" },
    take: MOST_RECORDS,
  });

  const versions = new Map<string, PromptVersion>();
  // Only the first record of a call has its digest.
  for (const { agentId, traceId, at, data } of records) {
    const { promptDigest: digest, asksForReasoning = false } = (data as CallDetails).model ?? {};
    if (!digest || !agentId || !traceId) continue;
    const key = `${agentId} ${digest}`;
    const agent = agentName(snapshots.latest.agents, agentId) ?? agentId;
    const version = versions.get(key) ?? {
      agent,
      digest,
      asksForReasoning,
      calls: 0,
      lastUsedAt: at,
      lastTraceId: traceId,
    };
    version.calls++;
    versions.set(key, version);
  }
  const flaggedFirst = [...versions.values()].sort(
    (a, b) => Number(b.asksForReasoning) - Number(a.asksForReasoning),
  );
  return flaggedFirst.slice(0, MOST_VERSIONS);
}
