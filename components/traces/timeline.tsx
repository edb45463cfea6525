import { TracePolicy } from "@/components/policy/trace-policy";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { AbsoluteTime } from "@/components/ui/time";
import { explainHold, type HoldReason } from "@/lib/approvals/reasons";
import { isClientEntry } from "@/lib/gate/client/entries";
import type { TraceRecord } from "@/lib/insights/trace-schemas";
import type { CallEvent } from "@/lib/records/entry";
import { formatDuration, TraceStatusBadge } from "./labels";
import { microsOf, Waterfall } from "./waterfall";

export const eventLabels: Record<CallEvent, string> = {
  "call.denied": "Denied by the gate",
  "call.held": "Held for approval",
  "call.joined": "Joined by an identical call",
  "call.edited": "Edited",
  "call.voted": "Given one of its approvals",
  "call.escalated": "Escalated to more approvers",
  "call.approved": "Approved",
  "call.rejected": "Rejected",
  "call.expired": "Expired",
  "call.cancelled": "Cancelled",
  "call.dispatched": "Sent to its source",
  "call.settled": "Outcome recorded",
  "call.collected": "Outcome delivered to the agent",
  "model.started": "Sent to its provider",
  "model.ended": "Outcome recorded",
};

/** For a call that its caller runs. */
const clientEventLabels = { ...eventLabels, "call.dispatched": "Cleared for the agent to run" };

interface TimelineProps {
  records: TraceRecord[];
  nameOf(actorId: string): string;
  seesPolicy: boolean;
}

export function Timeline({ records, nameOf, seesPolicy }: TimelineProps) {
  const total = records.reduce((sum, { steps }) => sum + microsOf(steps), 0);
  const runsInAgent = records.some(({ entry = "" }) => isClientEntry(entry));
  const labels = runsInAgent ? clientEventLabels : eventLabels;
  let elapsed = 0;
  return (
    <ol aria-label="Records" className="flex flex-col">
      {records.map((record, index) => {
        const before = elapsed;
        elapsed += microsOf(record.steps);
        const previous = records[index - 1];
        return (
          <li
            key={record.hash}
            className="relative ml-1 flex flex-col gap-1.5 border-l pb-6 pl-5 last:border-transparent last:pb-0"
          >
            <span
              aria-hidden
              className="absolute top-1.5 -left-[4.5px] size-2 rounded-full bg-line-strong ring-4 ring-surface"
            />
            <div className="flex flex-wrap items-center gap-x-2">
              <h3 className="wrap-anywhere font-medium">
                {labels[record.kind]}
                {record.actorId && ` by ${nameOf(record.actorId)}`}
              </h3>
              {(record.kind === "call.settled" || record.kind === "model.ended") && record.status && (
                <TraceStatusBadge status={record.status} />
              )}
              <span className="ml-auto text-muted text-xs" title={record.at}>
                {previous ? describeGap(previous, record) : <AbsoluteTime at={record.at} />}
              </span>
            </div>
            <Remarks record={record} />
            {runsInAgent && record.kind === "call.settled" && record.code !== "NOT_REPORTED" && (
              <p className="text-muted">
                {previous
                  ? "The agent ran the call, and reported this result."
                  : "The agent reported this result for a call that the gate had not cleared."}
              </p>
            )}
            <TracePolicy record={record} linked={seesPolicy} />
            {record.steps && <Waterfall steps={record.steps} before={before} total={total} />}
            <details className="text-muted text-xs">
              <summary className="w-fit py-1">
                Record {record.seq} of its chain,{" "}
                <span className="font-mono">{record.hash.slice(0, 8)}…</span>
              </summary>
              <p className="wrap-anywhere">
                Chain <span className="font-mono">{record.chain}</span>
              </p>
              <p className="wrap-anywhere">
                Hash <span className="font-mono">{record.hash}</span>
              </p>
            </details>
          </li>
        );
      })}
    </ol>
  );
}

function describeGap(previous: TraceRecord, record: TraceRecord): string {
  const ms = Date.parse(record.at) - Date.parse(previous.at);
  return ms > 0 ? `${formatDuration(ms * 1000)} later` : "at once";
}

function Remarks({
  record: { kind, reasons, approvalId, standingId, askedInTerminal, failedRules, code },
}: {
  record: TraceRecord;
}) {
  return (
    <>
      {kind === "call.held" && (
        <p className="text-muted">
          {reasons?.map((reason) => explainHold(reason as HoldReason)).join(" ")}{" "}
          <Link href={`/approvals/${approvalId}`} className="link">
            Open the request
          </Link>
        </p>
      )}
      {askedInTerminal && (
        <p className="text-muted">
          The person at the terminal was asked. An outcome is reported only if they agreed.
        </p>
      )}
      {standingId && (
        <p className="text-muted">
          Nobody was asked: their standing approval <Code>{standingId}</Code> covers it.
        </p>
      )}
      {kind === "call.dispatched" && approvalId && (
        <p className="text-muted">
          It was judged again first, and the approval covered every reason to hold it.
        </p>
      )}
      {code && (
        <p className="text-muted">
          <Code>{code}</Code>
          {failedRules && ` Schema rules that failed: ${failedRules.join(", ")}.`}
        </p>
      )}
    </>
  );
}
