"use client";

import { type ReactNode, useState } from "react";
import { ActionButton } from "@/components/ui/action-button";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import { VisibleText } from "@/components/ui/visible-text";
import type { OverlayView } from "@/lib/catalog/overlay/views";
import { countOf } from "../labels";
import { ScoreBadge } from "./score-badge";

const SHOWN_AT_FIRST = 6;

interface FindingsProps {
  view: OverlayView;
  fix: Action | undefined;
  /** A fix is saved at once, which would discard a draft. */
  hasDraft: boolean;
}

export function Findings({ view: { toolId, revision, score, findings }, fix, hasDraft }: FindingsProps) {
  return (
    <FindingList
      score={score}
      findings={findings}
      where={`in what agents are shown.${hasDraft && findings?.length ? " Save or discard your draft to use a fix." : ""}`}
      needer="the tool"
      fixButton={
        fix &&
        (({ finding, label }) => (
          <ActionButton
            size={finding ? "sm" : undefined}
            action={fix}
            values={{ toolId, revision, finding }}
            success="Fixed"
            disabled={hasDraft}
          >
            {label}
          </ActionButton>
        ))
      }
    />
  );
}

interface FindingListProps extends Pick<OverlayView, "score" | "findings"> {
  /** Reads on from "3 findings". */
  where: string;
  /** Who may miss what a drastic fix takes away. */
  needer: string;
  /** Without a finding's id, the button for all the safe fixes. */
  fixButton?(fix: { finding?: string; label: string }): ReactNode;
}

export function FindingList({ score, findings, where, needer, fixButton }: FindingListProps) {
  const [showsAll, setShowsAll] = useState(false);
  if (score === undefined || !findings) return null;
  const drastic = findings.filter((finding) => finding.drastic).length;
  const summary = findings.length === 0 ? "Nothing loose was found" : countOf(findings.length, "finding");

  return (
    <Section
      title={
        <>
          Schema <ScoreBadge score={score} />
        </>
      }
      description={`${summary} ${where}`}
      actions={
        drastic < findings.length &&
        fixButton?.({ label: drastic > 0 ? `Fix all but ${drastic}` : "Fix all" })
      }
    >
      <ul aria-label="Findings" className="divide-y rounded-lg border empty:hidden">
        {(showsAll ? findings : findings.slice(0, SHOWN_AT_FIRST)).map((finding) => (
          <li key={finding.id} className="flex min-h-10 flex-wrap items-center gap-x-3 gap-y-1 px-3 py-1.5">
            <div className="wrap-anywhere min-w-0 flex-1 basis-56">
              <span className="mr-2 text-muted text-xs tabular-nums">−{finding.penalty}</span>
              {finding.argument && (
                <VisibleText text={finding.argument} className="mr-2 font-medium font-mono text-xs" />
              )}
              {finding.message}
              {fixButton && finding.drastic && (
                <p className="text-warning text-xs">This fix may take away something that {needer} needs.</p>
              )}
            </div>
            {fixButton?.({ finding: finding.id, label: finding.fix })}
          </li>
        ))}
      </ul>
      {!showsAll && findings.length > SHOWN_AT_FIRST && (
        <Button variant="ghost" size="sm" className="self-start" onClick={() => setShowsAll(true)}>
          Show {findings.length - SHOWN_AT_FIRST} more
        </Button>
      )}
    </Section>
  );
}
