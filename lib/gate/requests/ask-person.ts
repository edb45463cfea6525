import { holdCall } from "@/lib/approvals/open";
import type { Question } from "@/lib/approvals/question";
import { ANY_APPROVER } from "@/lib/approvals/requirements";
import { maskedView } from "@/lib/approvals/shown";
import type { CatalogTool } from "@/lib/catalog/load";
import { notEnforced } from "@/lib/connectors/preview";
import type { Context } from "@/lib/context";
import { GatehouseError, isGatehouseError } from "@/lib/core/errors";
import { REQUEST_TOOL } from "@/lib/core/request-tool";
import type { Run } from "@/lib/core/run";
import type { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import type { CallDetails, CallIdentity } from "@/lib/records/entry";

export interface Asking {
  identity: CallIdentity;
  run: Run;
  need: string;
  /** The best first, and never none. */
  candidates: CatalogTool[];
  details: CallDetails;
}

/** The arguments of a held request. The need is kept only as masked. */
export type RequestArguments = { need: string; candidates: string[] };

/** The same for needs that differ only in case, spacing and punctuation. */
export function digestOfNeed(keys: Keys, need: string): string {
  const words = need
    .normalize("NFKC")
    .toLowerCase()
    .split(/[\s\p{P}]+/u);
  return keys.digest("payload", words.filter(Boolean).join(" "));
}

/** Opens an approval, unless the run has one open for the same need. Returns the id of the held call. */
export async function askPerson(context: Context, asking: Asking): Promise<string> {
  const { identity, need, details } = asking;
  const { traceId: id, agentId, runId } = identity;
  const call = {
    id,
    agentId,
    runId,
    tool: REQUEST_TOOL,
    pin: "",
    argumentsDigest: digestOfNeed(context.keys, need),
  };
  try {
    const heldId = await holdCall(context, call, questionOf(context, asking), (db) =>
      checkRoom(context, db, agentId),
    );
    if (heldId !== id)
      await context.recorder.append({ kind: "call.joined", ...identity, traceId: heldId, data: {} });
    return heldId;
  } catch (error) {
    if (isGatehouseError(error) && error.code === "TOO_MANY_PENDING") {
      const data = { ...details, verdict: "deny", code: error.code };
      await context.recorder.append({ kind: "call.denied", ...identity, status: "denied", data });
    }
    throw error;
  }
}

/** Counted for the agent, since it can start any number of runs. */
async function checkRoom({ limits }: Context, db: Transaction, agentId: string): Promise<void> {
  await db.$executeRaw`SELECT pg_advisory_xact_lock(1, hashtext(${`requests of ${agentId}`}))`;
  const waiting = await db.heldCall.count({ where: { agentId, tool: REQUEST_TOOL, status: "pending" } });
  if (waiting < limits.pendingRequestsPerAgent) return;
  throw new GatehouseError(
    "TOO_MANY_PENDING",
    `This agent already has ${waiting} requests for tools waiting (limit pendingRequestsPerAgent). Wait for one, or withdraw it.`,
  );
}

/** Its sentence goes into notifications, so it holds nothing that the agent wrote. */
function questionOf(context: Context, { run, need, candidates, details }: Asking): Question {
  const best = candidates[0] as CatalogTool;
  const args: RequestArguments = {
    need: maskedView(context)(need),
    candidates: candidates.map(({ exposedName }) => exposedName),
  };
  const why = "Nothing runs. The tool that is picked joins the agent's whitelist.";
  const sentence = `Asks for a tool, and the best match is ${best.exposedName}`;
  return {
    reasons: ["tool_request"],
    requirements: [ANY_APPROVER],
    origins: [],
    request: {
      kind: "tool",
      entry: details.entry ?? "",
      proposedAt: context.clock.now(),
      arguments: args,
      run,
    },
    preview: { effect: { kind: "none", reason: why, sentence, enforcement: notEnforced(why) } },
    effect: best.effect,
    publicMessage: "A person will choose whether to grant a tool, and which.",
    seconds: context.limits.approvalSeconds,
    details: { ...details, verdict: "hold" },
  };
}
