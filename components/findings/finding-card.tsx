import { toolPath } from "@/components/catalog/paths";
import { REMOVED_AGENT } from "@/components/traces/labels";
import type { Action } from "@/components/ui/action-result";
import { Link } from "@/components/ui/link";
import { RelativeTime, TimeLeft } from "@/components/ui/time";
import { NO_AGENT } from "@/lib/core/no-agent";
import type { FindingView } from "@/lib/flow/findings-views";
import { QuotingCard } from "./quoting-card";

interface FindingCardProps {
  finding: FindingView;
  /** Only for those who may dismiss findings. */
  dismiss?: Action;
  nameOf?(actorId: string): string;
  /** Only for those who may see the catalog. */
  linksTool?: boolean;
}

/** What was planted in one call's result. */
export function FindingCard({ finding, dismiss, nameOf, linksTool }: FindingCardProps) {
  const { id, agent, agentId, callId, tool, toolId, foundAt } = finding;
  const title = (
    <>
      {agent && agentId !== NO_AGENT.id ? (
        <Link href={`/agents/${agentId}`} className="link">
          {agent}
        </Link>
      ) : (
        (agent ?? REMOVED_AGENT)
      )}{" "}
      read this in{" "}
      <Link href={`/traces/${callId}`} className="link">
        a result
      </Link>{" "}
      of{" "}
      {linksTool && toolId ? (
        <Link href={toolPath(toolId)} className="link font-mono text-xs">
          {tool}
        </Link>
      ) : (
        <span className="font-mono text-xs">{tool}</span>
      )}{" "}
      <span className="font-normal text-muted">
        <RelativeTime at={foundAt} />
      </span>
    </>
  );
  return (
    <QuotingCard
      title={title}
      consequence={<Consequence finding={finding} nameOf={nameOf} />}
      quotes={finding.quotes}
      dismiss={finding.status === "open" ? dismiss : undefined}
      values={{ id }}
    />
  );
}

function Consequence({ finding: { dismissedBy, dismissedAt, tightensUntil }, nameOf }: FindingCardProps) {
  if (dismissedBy && dismissedAt) {
    return (
      <>
        Dismissed {nameOf && `by ${nameOf(dismissedBy)} `}
        <RelativeTime at={dismissedAt} />. The same text from this tool tightens nothing.
      </>
    );
  }
  if (!tightensUntil)
    return "Its run is no longer tightened by this, but will be if it reads the text again.";
  return (
    <>
      Its run is tightened: writes and external calls wait for a person for another{" "}
      <TimeLeft until={tightensUntil} />.
    </>
  );
}
