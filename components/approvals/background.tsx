import { countOf, EffectBadge } from "@/components/catalog/labels";
import { TraceStatusBadge, UNKNOWN_TOOL } from "@/components/traces/labels";
import { CallerFacts } from "@/components/traces/trace-facts";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/section";
import { RelativeTime } from "@/components/ui/time";
import type { CardTool } from "@/lib/insights/approval-card";
import type { Card } from "./approval-card";
import { LongText } from "./long-text";
import { approvalPath, likePath } from "./request";

export function EarlierCalls({ card: { earlierCalls, runId } }: { card: Card }) {
  const { items, hasMore } = earlierCalls;
  return (
    <Section title="Earlier in this run" description={items.length === 0 && "This is its first call."}>
      <ul aria-label="Earlier calls" className="flex flex-col gap-1.5 empty:hidden">
        {items.map(({ id, tool, status, startedAt }) => (
          <li key={id} className="flex items-center gap-2">
            <Link
              href={`/traces/${id}`}
              className="wrap-anywhere mr-auto min-w-0 font-mono text-xs hover:underline"
            >
              {tool ?? UNKNOWN_TOOL}
            </Link>
            <TraceStatusBadge status={status} />
            <span className="min-w-14 text-right text-muted text-xs">
              <RelativeTime at={startedAt} />
            </span>
          </li>
        ))}
      </ul>
      {hasMore && (
        <Link href={`/runs/${runId}`} className="link w-fit">
          See the calls before these
        </Link>
      )}
    </Section>
  );
}

export function LikeCalls({ card: { id, likeCalls, names } }: { card: Card }) {
  const counts = (["approved", "rejected", "expired"] as const)
    .filter((status) => likeCalls[status] > 0)
    .map((status) => `${likeCalls[status].toLocaleString("en")} ${status}`);
  return (
    <Section title="Like calls" description={`${counts.join(", ") || "None decided"} in the last 30 days.`}>
      <ul aria-label="Decisions on like calls" className="flex flex-col gap-1.5 empty:hidden">
        {likeCalls.recent.map((like) => (
          <li key={like.id} className="flex items-baseline justify-between gap-2">
            <Link href={approvalPath(like.id)} className="wrap-anywhere min-w-0 hover:underline">
              <span className={like.status === "approved" ? "text-success" : "text-danger"}>
                {like.status === "approved" ? "Approved" : "Rejected"}
              </span>{" "}
              by {names[like.decidedBy]}
            </Link>
            <span className="text-muted text-xs">
              <RelativeTime at={like.decidedAt} />
            </span>
          </li>
        ))}
      </ul>
      {likeCalls.pending > 0 && (
        <Link href={likePath(id)} className="link w-fit">
          {countOf(likeCalls.pending, "other")} waiting now
        </Link>
      )}
    </Section>
  );
}

export function AboutTool({ tool }: { tool: CardTool | null }) {
  if (!tool) return null;
  const { description, sourceName } = tool;
  return (
    <Section
      title="What the tool says it does"
      description={
        description
          ? `Written by the source ${sourceName}, and shown as it was pinned.`
          : "Its source gives no description."
      }
    >
      {description && (
        <blockquote className="border-line-strong border-l-2 pl-3">
          <LongText key={description} text={description} />
        </blockquote>
      )}
    </Section>
  );
}

export function Facts({ card }: { card: Card }) {
  const tool = card.pinnedTool;
  return (
    <DescriptionList className="lg:px-4">
      <CallerFacts {...card} />
      {card.triedByName && <Description term="Tried by">{card.triedByName}, from the console</Description>}
      {tool && (
        <Description term="Source">
          {tool.sourceName}, {tool.zone}
          {tool.sourceIsDown && <span className="text-danger">, cannot be reached now</span>}
        </Description>
      )}
      <Description term="Effect">
        <EffectBadge effect={card.effect} />
      </Description>
      <Description term="Asked">
        <RelativeTime at={card.createdAt} />
      </Description>
      {!card.drill && (
        <Description term="Trace">
          <Link href={`/traces/${card.callId}`} className="link font-mono text-xs">
            {card.callId}
          </Link>
        </Description>
      )}
    </DescriptionList>
  );
}
