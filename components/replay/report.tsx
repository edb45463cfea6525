import { ArrowRight, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { countOf } from "@/components/catalog/labels";
import { VerdictBadge } from "@/components/policy/labels";
import { REMOVED_AGENT } from "@/components/traces/labels";
import { Badge } from "@/components/ui/badge";
import { Notice } from "@/components/ui/notice";
import { doubts } from "@/lib/replay/doubts";
import type { Report } from "@/lib/replay/schemas";
import { figure, TraceLinks } from "./parts";

export function ReplayReport({ report }: { report: Report }) {
  const { calls, changed, cannotTell, prompts, rejected, groups } = report;
  if (calls === 0) return <Notice>No call was recorded in this range.</Notice>;

  return (
    <div className="flex flex-col gap-3">
      <dl className="grid grid-cols-3 divide-x rounded-lg border">
        <Figure term="Verdicts changed" note={`of ${countOf(calls, "call")}`}>
          {figure(changed)}
        </Figure>
        <Figure
          term="Prompts"
          note={prompts.cannotTell > 0 ? `and up to ${figure(prompts.cannotTell)} more` : "before and after"}
        >
          {figure(prompts.before)} → {figure(prompts.after)}
        </Figure>
        <Figure term="Cannot tell" note="not guessed">
          {figure(cannotTell)}
        </Figure>
      </dl>
      {rejected.wouldPass.calls > 0 && (
        <Notice
          tone="danger"
          title={`${countOf(rejected.wouldPass.calls, "call")} that a person rejected would now pass`}
        >
          <TraceLinks {...rejected.wouldPass} />
        </Notice>
      )}
      {rejected.cannotTell.calls > 0 && (
        <Notice
          tone="warning"
          title={`${countOf(rejected.cannotTell.calls, "call")} that a person rejected might pass`}
        >
          <TraceLinks {...rejected.cannotTell} />
        </Notice>
      )}
      {groups.length === 0 ? (
        <Notice tone="success">Every call would have had the same verdict.</Notice>
      ) : (
        <ul aria-label="Changes" className="divide-y rounded-lg border">
          {groups.map((group) => (
            <Group key={group.traces[0]} {...group} />
          ))}
        </ul>
      )}
    </div>
  );
}

function Figure({ term, note, children }: { term: string; note: string; children: ReactNode }) {
  return (
    <div className="min-w-0 px-3 py-2">
      <dt className="text-muted text-xs">{term}</dt>
      <dd className="font-semibold text-lg tabular-nums">{children}</dd>
      <dd className="text-muted text-xs">{note}</dd>
    </div>
  );
}

function Group({ from, to, doubt, tool, agent, calls, traces }: Report["groups"][number]) {
  return (
    <li>
      <details className="group">
        <summary className="flex min-h-10 cursor-pointer list-none flex-wrap items-center gap-x-2 px-3 py-1.5 hover:bg-subtle">
          <ChevronRight aria-hidden className="size-3.5 shrink-0 text-muted group-open:rotate-90" />
          <span className="flex w-40 shrink-0 items-center gap-1">
            <VerdictBadge verdict={from} />
            <ArrowRight aria-label="to" role="img" className="size-3 text-muted" />
            {to ? <VerdictBadge verdict={to} /> : <Badge>Cannot tell</Badge>}
          </span>
          <span className="wrap-anywhere min-w-0 flex-1 basis-44">
            <span className="font-mono text-xs">{tool}</span>{" "}
            <span className="text-muted">{agent ?? REMOVED_AGENT}</span>
          </span>
          <span className="shrink-0 tabular-nums">{countOf(calls, "call")}</span>
        </summary>
        <div className="flex flex-col gap-1.5 px-3 pb-2.5 pl-8.5 text-muted">
          {doubt && <p>{doubts[doubt]}</p>}
          <TraceLinks calls={calls} traces={traces} />
        </div>
      </details>
    </li>
  );
}
