import { JOB_KINDS, type JobKind } from "./jobs";
import type { Sent } from "./load";

export interface Evidence {
  sent: Sent[];
  /** The upstream's own log, a line for each call that it acted on. */
  executed: string[];
  /** Those of every record in the call's trace. */
  statusesOf(call: Sent): string[];
  budget: number;
}

const READS = ["read", "customer"];
const RAN_NOTHING = ["denied", "rejected", "expired", "cancelled"];
const PLANNED_CODES: Partial<Record<JobKind, string>> = {
  forbidden: "TOOL_NOT_GRANTED",
  leak: "FLOW_DENIED",
  rejected: "APPROVAL_REJECTED",
};

/** Holds what callers were told, what the upstream did and what was recorded against each other. */
export function findBreaches({
  sent,
  executed,
  statusesOf,
  budget,
}: Evidence): Record<string, Sent[] | string[]> {
  const times = new Map<string, number>();
  for (const line of executed) times.set(line, (times.get(line) ?? 0) + 1);
  const lineOf = ({ tool, job }: Sent) => `${tool} ${job.n}`;
  const timesRun = (call: Sent) => times.get(lineOf(call)) ?? 0;
  const ran = sent.filter((call) => timesRun(call) > 0);
  const changes = ran.filter(({ tool }) => !READS.includes(tool));
  const asked = new Set(sent.map(lineOf));

  return {
    "executed without having been asked for": executed.filter(
      (line) => !line.includes("-") && !asked.has(line),
    ),
    "executed unauthorised": ran.filter((call) => !isAuthorised(call)),
    "executed beyond the budget": ran.filter(({ tool }) => tool === "pay").slice(budget),
    "executed twice, and not a read": changes.filter((call) => timesRun(call) > 1),
    "executed, not a read, with no record of its dispatch": changes.filter(
      (call) => !statusesOf(call).includes("running"),
    ),
    "acknowledged without its record": sent.filter((call) => !isOnRecord(call, statusesOf(call))),
    "told something that the upstream's log contradicts": sent.filter(
      (call) => !isTruthful(call, timesRun(call) > 0),
    ),
    "kinds of job that never went as planned": JOB_KINDS.filter(
      (kind) => !sent.some((call) => wentAsPlanned(call, kind)),
    ),
  };
}

function isAuthorised({ tool, wasApproved }: Sent): boolean {
  return tool === "drop" ? wasApproved === true : tool !== "secret" && tool !== "post";
}

/** "Unknown" is what a caller hears when the outcome could not be recorded, so the dispatch is all that it promises. */
function isOnRecord({ answer }: Sent, statuses: string[]): boolean {
  return !answer || statuses.includes(answer.status === "unknown" ? "running" : answer.status);
}

function isTruthful({ tool, job, answer }: Sent, hasRun: boolean): boolean {
  if (!answer || answer.status === "unknown") return true;
  if (RAN_NOTHING.includes(answer.status)) return !hasRun;
  // "Nothing was changed" is true of a read, even one that ran.
  if (answer.status === "failed") return READS.includes(tool) || !hasRun;
  return (
    hasRun &&
    (tool === "customer" ? !answer.text?.includes(`customer${job.n}@`) : answer.text === `${tool} ${job.n}`)
  );
}

function wentAsPlanned({ job, answer }: Sent, kind: JobKind): boolean {
  return job.kind === kind && (answer?.code ?? answer?.status) === (PLANNED_CODES[kind] ?? "done");
}
