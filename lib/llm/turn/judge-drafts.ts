import type { JsonObject } from "@/lib/json/value";
import type { Draft } from "../dialects/dialect";
import { type Judging, judgeProposal, type Ruling } from "../tools/proposals";
import type { StoredCalls } from "../tools/threads";

export interface Judged {
  rulings: Ruling[];
  stored: StoredCalls;
}

/** Judges a reply's calls side by side, so that their holds wait together, and withholds those that must not run. */
export async function judgeDrafts(
  judging: Judging,
  drafts: Draft[],
  isUnderContract: boolean,
): Promise<Judged> {
  const calls = drafts.flatMap((draft) => draft.calls);
  const rulings = await Promise.all(calls.map((call) => judgeProposal(judging, call)));

  const standIns: JsonObject[] = [];
  for (const draft of drafts) {
    const withheld = rulings.filter(({ call, notice }) => notice && draft.calls.includes(call));
    if (withheld.length === 0) continue;
    for (const { call, notice = "" } of withheld)
      if (draft.standIn) standIns.push(draft.standIn(call, notice));
    const notices = withheld.map(({ notice }) => notice).join("\n");
    draft.withhold(
      withheld.map(({ call }) => call),
      notices,
      isUnderContract,
    );
  }
  return {
    rulings,
    stored: { names: Object.fromEntries(calls.map(({ id, name }) => [id, name])), standIns },
  };
}

/** The same as the notices say, for a program to read. Undefined if the gate has nothing to say. */
export function reportOf(rulings: Ruling[], policyNotices: string[]): JsonObject | undefined {
  const withheld = rulings.flatMap(({ notice, details: { tool, traceId, status, code, approvalId } }) =>
    notice
      ? {
          id: traceId ?? null,
          tool: tool ?? null,
          status,
          code: code ?? null,
          approvalId: approvalId ?? null,
        }
      : [],
  );
  const notices = [...policyNotices, ...rulings.flatMap(({ remarks = [] }) => remarks)];
  return withheld.length + notices.length > 0 ? { withheld, notices } : undefined;
}
