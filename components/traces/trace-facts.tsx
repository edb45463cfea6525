import { Description, DescriptionList } from "@/components/ui/description-list";
import { Link } from "@/components/ui/link";
import { NO_AGENT } from "@/lib/core/no-agent";
import type { TraceDetail, TraceView } from "@/lib/insights/trace-schemas";
import { formatDuration, REMOVED_AGENT } from "./labels";

export function TraceFacts({ trace }: { trace: TraceDetail }) {
  const judged = trace.records.findLast(({ effect }) => effect);
  return (
    <DescriptionList>
      <CallerFacts {...trace} callId={trace.id} />
      {trace.effect && <Description term="Effect">{trace.effect}</Description>}
      {judged && <Description term="Zone">{judged.zone ?? "internal"}</Description>}
      {judged?.restored ? (
        <Description term="Pseudonyms">{judged.restored} restored before it was judged</Description>
      ) : null}
      {trace.verdict && <Description term="Verdict">{trace.verdict}</Description>}
      {trace.entry && (
        <Description term="Came by">
          {trace.entry === "console" ? "The console" : trace.entry.toUpperCase()}
        </Description>
      )}
      <Description term="Steps took">{formatDuration(trace.micros)}</Description>
      <Description term="Id">
        <span className="select-all font-mono text-xs">{trace.id}</span>
      </Description>
    </DescriptionList>
  );
}

type CallerFactsProps = Pick<TraceView, "agent" | "agentId" | "runId"> & { callId: string };

export function CallerFacts({ agent, agentId, runId, callId }: CallerFactsProps) {
  return (
    <>
      <Description term="Agent">
        {agent && agentId !== NO_AGENT.id ? (
          <Link href={`/agents/${agentId}`} className="link">
            {agent}
          </Link>
        ) : (
          (agent ?? REMOVED_AGENT)
        )}
      </Description>
      <Description term="Run">
        <Link href={`/runs/${runId}?cursor=around-${callId}#${callId}`} className="link">
          {runId === agentId ? "The agent's calls" : "This run's calls"}
        </Link>
      </Description>
    </>
  );
}
