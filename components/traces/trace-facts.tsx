import { Description, DescriptionList } from "@/components/ui/description-list";
import { Link } from "@/components/ui/link";
import { NO_AGENT } from "@/lib/core/no-agent";
import { isClientEntry } from "@/lib/gate/client/entries";
import type { TraceDetail, TraceView } from "@/lib/insights/trace-schemas";
import { entryLabel, formatDuration, REMOVED_AGENT } from "./labels";
import { ModelFacts } from "./model-call";

interface TraceFactsProps {
  trace: TraceDetail;
  /** The model call that proposed this one. */
  proposer?: { id: string; tool: string };
}

export function TraceFacts({ trace, proposer }: TraceFactsProps) {
  const judged = trace.records.findLast(({ effect }) => effect);
  return (
    <DescriptionList>
      <CallerFacts {...trace} callId={trace.id} />
      {proposer && (
        <Description term="Proposed by">
          <Link href={`/traces/${proposer.id}`} className="link font-mono text-xs">
            {proposer.tool}
          </Link>
        </Description>
      )}
      {trace.model && <ModelFacts model={trace.model} />}
      {trace.effect && <Description term="Effect">{trace.effect}</Description>}
      {judged && <Description term="Zone">{judged.zone ?? "internal"}</Description>}
      {judged?.restored ? (
        <Description term="Pseudonyms">{judged.restored} restored before it was judged</Description>
      ) : null}
      {trace.verdict && <Description term="Verdict">{trace.verdict}</Description>}
      {trace.entry && <Description term="Came by">{entryLabel(trace.entry)}</Description>}
      {!trace.model && isClientEntry(trace.entry ?? "") && (
        <Description term="Runs in">The agent, not the gate</Description>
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
