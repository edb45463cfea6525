"use client";

import { useState } from "react";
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
  const [showsAll, setShowsAll] = useState(false);
  if (score === undefined || !findings) return null;
  const safe = findings.filter(({ drastic }) => !drastic).length;
  const summary = findings.length === 0 ? "Nothing loose was found" : countOf(findings.length, "finding");

  return (
    <Section
      title={
        <>
          Schema <ScoreBadge score={score} />
        </>
      }
      description={`${summary} in what agents are shown.${hasDraft && findings.length > 0 ? " Save or discard your draft to use a fix." : ""}`}
      actions={
        fix &&
        safe > 0 && (
          <ActionButton action={fix} values={{ toolId, revision }} success="Fixed" disabled={hasDraft}>
            Fix all{safe < findings.length && ` but ${findings.length - safe}`}
          </ActionButton>
        )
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
              {fix && finding.drastic && (
                <p className="text-warning text-xs">This fix may take away something that the tool needs.</p>
              )}
            </div>
            {fix && (
              <ActionButton
                size="sm"
                action={fix}
                values={{ toolId, revision, finding: finding.id }}
                success="Fixed"
                disabled={hasDraft}
              >
                {finding.fix}
              </ActionButton>
            )}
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
