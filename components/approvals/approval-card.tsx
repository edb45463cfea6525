import { EffectBadge } from "@/components/catalog/labels";
import { REMOVED_AGENT } from "@/components/traces/labels";
import { CallerFacts } from "@/components/traces/trace-facts";
import type { Action } from "@/components/ui/action-result";
import { StatusBadge } from "@/components/ui/badge";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { RelativeTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import { type Actor, may } from "@/lib/core/actor";
import type { ApprovalCard as Card } from "@/lib/insights/approval-card";
import { stringifyJson } from "@/lib/json/stringify";
import { type ArgumentSource, Arguments } from "./arguments";
import { DecisionPanel } from "./decision-panel";
import { HoldReasons } from "./hold-reasons";
import { LongText } from "./long-text";
import { outcomeOf } from "./outcome";

const MOST_SENT_WITH_PAGE = 50_000;

interface ApprovalCardProps {
  card: Card;
  actor: Actor;
  decide: Action;
  readArguments: Action<string>;
}

export function ApprovalCard({ card, actor, decide, readArguments }: ApprovalCardProps) {
  const outcome = outcomeOf(card, card.pinnedTool?.sourceIsDown);
  return (
    <>
      <PageHeader
        back={{ label: "Approvals", href: "/approvals" }}
        title={<Sentence card={card} />}
        status={<StatusBadge tone={outcome.tone}>{outcome.label}</StatusBadge>}
      />
      <div className="grid items-start gap-x-8 gap-y-6 lg:grid-cols-[minmax(0,1fr)_20rem]">
        <div className="flex min-w-0 flex-col gap-6">
          <HoldReasons card={card} actor={actor} />
          {may(actor, "decide approvals") ? (
            <Arguments approvalId={card.id} source={argumentSource(card)} read={readArguments} />
          ) : (
            <Section
              title="Arguments"
              description={`Only those who may decide see a held call's arguments and end user, and the ${actor.role} role may not. Its trace has their shape.`}
            />
          )}
          <AboutTool card={card} />
        </div>
        <div className="flex flex-col gap-5 lg:sticky lg:top-6">
          <DecisionPanel card={card} outcome={outcome} actor={actor} decide={decide} />
          <Facts card={card} />
        </div>
      </div>
    </>
  );
}

function Sentence({ card: { agent, tool, status, preview } }: { card: Card }) {
  const plain = "font-normal text-muted";
  return (
    <>
      {agent ?? REMOVED_AGENT}{" "}
      <span className={plain}>{status === "pending" ? "wants" : "asked"} to run</span>{" "}
      <span className="font-mono text-[0.92em]">{tool}</span>
      {preview?.subject && (
        <>
          {" "}
          <span className={plain}>for</span> <VisibleText text={preview.subject} />
        </>
      )}
    </>
  );
}

function argumentSource({ preview }: Card): ArgumentSource {
  if (!preview) return "erased";
  const text = stringifyJson(preview.arguments);
  return text.length > MOST_SENT_WITH_PAGE ? "large" : { text };
}

function AboutTool({ card: { pinnedTool, status } }: { card: Card }) {
  if (!pinnedTool) {
    return (
      status === "pending" && (
        <Notice tone="warning" title="The tool has changed or gone since this call was held">
          Unless its pinned definition is back by then, the call is denied even if it is approved.
        </Notice>
      )
    );
  }
  const { description, sourceName } = pinnedTool;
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

function Facts({ card }: { card: Card }) {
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
      <Description term="Trace">
        <Link href={`/traces/${card.callId}`} className="link font-mono text-xs">
          {card.callId}
        </Link>
      </Description>
    </DescriptionList>
  );
}
