import { countOf } from "@/components/catalog/labels";
import { explainCode } from "@/components/traces/codes";
import { formatDuration, nameOfCall, TraceStatusBadge } from "@/components/traces/labels";
import { eventLabels } from "@/components/traces/timeline";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { AbsoluteTime } from "@/components/ui/time";
import type { RunCall, RunView } from "@/lib/insights/run";
import { layLanes } from "./lanes";
import { RowGraph } from "./run-graph";

type NameOf = (actorId: string) => string;

export function RunTimeline({ run, nameOf }: { run: RunView; nameOf: NameOf }) {
  const { calls } = run;
  const lanes = layLanes(calls);
  return (
    <ol aria-label="Calls" className="max-w-4xl">
      {calls.map((call, row) => (
        <li key={call.id} id={call.id} className="flex scroll-mt-24 gap-3 rounded-md px-2 target:bg-subtle">
          <RowGraph
            lanes={lanes}
            row={row}
            status={call.status}
            joins={{ above: row > 0 || !!run.earlier, below: row < calls.length - 1 || !!run.later }}
          />
          <div className="flex min-w-0 flex-1 flex-col gap-1 py-2.5">
            <Headline call={call} />
            {call.code && call.status !== "pending" && (
              <p className="text-muted">{explainCode(call.code) ?? call.code}</p>
            )}
            <Origins call={call} run={run} />
            <Decisions call={call} nameOf={nameOf} />
          </div>
        </li>
      ))}
    </ol>
  );
}

function Headline({ call }: { call: RunCall }) {
  return (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
      <Link href={`/traces/${call.id}`} className="link wrap-anywhere font-mono text-xs leading-5">
        {nameOfCall(call)}
      </Link>
      <TraceStatusBadge status={call.status} />
      {call.model && <Badge>Model</Badge>}
      {call.effect && call.effect !== "read" && <Badge>{call.effect}</Badge>}
      {call.verdict === "warn" && <Badge tone="warning">Flagged</Badge>}
      {call.verdict === "mask" && <Badge tone="accent">Arguments masked</Badge>}
      {call.masked > 0 && <Badge tone="accent">{call.masked.toLocaleString("en")} masked</Badge>}
      {call.hasPlanted && <Badge tone="warning">Planted instructions</Badge>}
      <span className="text-muted text-xs max-sm:w-full sm:ml-auto">
        <AbsoluteTime at={call.startedAt} />
      </span>
    </div>
  );
}

/** The graph's edges, in words. */
function Origins({ call, run }: { call: RunCall; run: RunView }) {
  const reads = new Map(call.from.map((edge) => [edge.traceId ?? edge.tool, edge]));
  return [...reads].map(([key, { traceId, tool }]) => {
    const name = <span className="font-mono text-xs">{tool}</span>;
    const readRow = run.calls.findIndex(({ id }) => id === traceId);
    const isOnPage = readRow >= 0;
    const distance = run.calls.indexOf(call) - readRow;
    return (
      <p key={key} className="wrap-anywhere text-muted">
        Flow control traced it to{" "}
        {traceId === undefined ? (
          <>the description of {name}</>
        ) : (
          // A plain anchor, which moves the focus and marks its target.
          <a href={`${isOnPage ? "" : `?cursor=around-${traceId}`}#${traceId}`} className="link">
            {isOnPage ? "the result of" : "an earlier result of"} {name}
            {isOnPage && distance > 0 && `, ${countOf(distance, "call")} earlier`}
          </a>
        )}
      </p>
    );
  });
}

function Decisions({ call, nameOf }: { call: RunCall; nameOf: NameOf }) {
  if (call.decisions.length === 0) return null;
  return (
    <ol aria-label="Decisions" className="flex flex-col gap-1 border-l-2 pl-2.5">
      {call.decisions.map(({ kind, at, actorId, approvalId }) => {
        const waited = Date.parse(at) - Date.parse(call.startedAt);
        return (
          <li key={`${kind} ${at} ${actorId}`} className="wrap-anywhere">
            {kind === "call.held" && approvalId ? (
              <Link href={`/approvals/${approvalId}`} className="link">
                {eventLabels[kind]}
              </Link>
            ) : (
              eventLabels[kind]
            )}
            {actorId && ` by ${nameOf(actorId)}`}
            {waited > 0 && <span className="text-muted"> after {formatDuration(waited * 1000)}</span>}
          </li>
        );
      })}
    </ol>
  );
}
