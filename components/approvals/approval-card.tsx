"use client";

import { useMemo, useState } from "react";
import { fieldsOf } from "@/components/catalog/trial/argument-fields";
import { REMOVED_AGENT } from "@/components/traces/labels";
import { StatusBadge } from "@/components/ui/badge";
import { PageHeader } from "@/components/ui/page-header";
import { VisibleText } from "@/components/ui/visible-text";
import { CODING_SHELL } from "@/lib/catalog/coding/names";
import type { Actor } from "@/lib/core/actor";
import type { ApprovalCard as FullCard } from "@/lib/insights/approval-card";
import type { CardActions } from "./actions";
import { Alarms } from "./alarms";
import { Arguments } from "./arguments";
import { AboutTool, EarlierCalls, Facts, LikeCalls } from "./background";
import { DecisionPanel } from "./decide/decision-panel";
import { Effect } from "./effect/effect";
import { HoldReasons } from "./hold-reasons";
import { Origins } from "./origins";
import { outcomeOf } from "./outcome";
import { headlineOf } from "./request";
import { RevealButton } from "./reveal-button";
import { type PreviewSource, usePreview } from "./use-preview";

/** Its preview travels apart, as text. */
export type Card = Omit<FullCard, "preview">;

interface ApprovalCardProps {
  card: Card;
  source: PreviewSource;
  actor: Actor;
  actions: CardActions;
}

/** Stays on the revision that the person is reading, until they ask for a newer one or make it themselves. */
export function ApprovalCard({ card: live, ...props }: ApprovalCardProps) {
  const [seen, setSeen] = useState(live);
  const [ownRevision, setOwnRevision] = useState<number>();
  const [reason, setReason] = useState("");
  const isStale = live.revision !== seen.revision;
  if (isStale && live.revision === ownRevision) setSeen(live);

  const { revision, summary, reasons, origins, policy, effect } = seen;
  return (
    <Revision
      key={revision}
      {...props}
      card={{ ...live, revision, summary, reasons, origins, policy, effect }}
      showLatest={isStale ? () => setSeen(live) : undefined}
      onEdited={setOwnRevision}
      reason={reason}
      setReason={setReason}
    />
  );
}

export interface RevisionProps extends ApprovalCardProps {
  /** Set while there is a newer revision than the one shown. */
  showLatest: (() => void) | undefined;
  onEdited(revision: number): void;
  reason: string;
  setReason(reason: string): void;
}

function Revision(props: RevisionProps) {
  const { card, source, actor, actions, showLatest } = props;
  const shown = usePreview(card.id, card.revision, source, actions);
  const inputSchema = card.pinnedTool?.inputSchema ?? "{}";
  const fields = useMemo(() => fieldsOf(inputSchema), [inputSchema]);
  const outcome = outcomeOf(card, card.pinnedTool?.sourceIsDown);
  const headline = headlineOf(card);
  const effect = shown.preview?.effect;

  const who = <WhoWantsWhat card={card} subject={shown.preview?.subject} />;
  const mayReveal = shown.isRevealed || (shown.preview && card.viewer?.mayDecide && !showLatest);
  const reveal = mayReveal && <RevealButton shown={shown} />;
  const args = {
    shown,
    fields,
    actor,
    mayRead: card.summary !== null,
    isCommand: card.tool === CODING_SHELL,
  };
  const isPreviewed = effect !== undefined && effect.kind !== "none";
  return (
    <>
      <PageHeader
        back={{ label: "Approvals", href: "/approvals" }}
        title={headline ? <VisibleText text={headline} /> : who}
        description={headline && who}
        status={<StatusBadge tone={outcome.tone}>{outcome.label}</StatusBadge>}
      />
      <div className="grid items-start gap-x-8 gap-y-6 lg:grid-cols-[minmax(0,1fr)_20rem] lg:grid-rows-[auto_1fr]">
        <div className="flex min-w-0 flex-col gap-6">
          <Alarms card={card} isStale={showLatest !== undefined} />
          {isPreviewed ? (
            <Effect effect={effect} actions={reveal} />
          ) : (
            <Arguments
              {...args}
              whyNoPreview={effect?.kind === "none" ? effect.reason : undefined}
              actions={reveal}
            />
          )}
          <HoldReasons card={card} actor={actor} />
          <Origins card={card} actor={actor} dismiss={actions.dismiss} />
          {isPreviewed && <Arguments {...args} />}
        </div>
        <div className="flex min-w-0 flex-col gap-5 lg:top-[calc(var(--banner)+1.5rem)] lg:row-span-2 lg:[@media(min-height:50rem)]:sticky">
          <DecisionPanel {...props} outcome={outcome} args={shown.preview?.arguments} fields={fields} />
          <Facts card={card} />
        </div>
        <div className="flex min-w-0 flex-col gap-6 border-t pt-5">
          <div className="grid gap-x-8 gap-y-6 sm:grid-cols-2">
            <EarlierCalls card={card} />
            <LikeCalls card={card} />
          </div>
          <AboutTool tool={card.pinnedTool} />
        </div>
      </div>
    </>
  );
}

function WhoWantsWhat({ card: { agent, tool, status }, subject }: { card: Card; subject?: string }) {
  const plain = "font-normal text-muted";
  return (
    <span className="text-ink">
      {agent ?? REMOVED_AGENT}{" "}
      <span className={plain}>{status === "pending" ? "wants" : "asked"} to run</span>{" "}
      <span className="font-mono text-[0.92em]">{tool}</span>
      {subject && (
        <>
          {" "}
          <span className={plain}>for</span> <VisibleText text={subject} />
        </>
      )}
    </span>
  );
}
