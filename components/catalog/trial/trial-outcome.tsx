import { useState } from "react";
import { TraceStatusBadge } from "@/components/traces/labels";
import { ButtonLink } from "@/components/ui/button";
import { Code, CodeBlock } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Segments } from "@/components/ui/segments";
import { VisibleText } from "@/components/ui/visible-text";
import type { ShownOutcome } from "@/lib/trial/shown-outcome";
import { ResultTable } from "./result-table";

export function TrialOutcome({ outcome }: { outcome: ShownOutcome }) {
  const { id, status, code, message, approvalId, table, text, json, notice } = outcome;
  const views = [table && "Table", text && "Text", json && "JSON"].filter((view): view is string =>
    Boolean(view),
  );
  const [chosen, choose] = useState<string>();
  const view = chosen ?? views[0] ?? "";
  const isHeld = code === "APPROVAL_PENDING";

  return (
    <section aria-label="Outcome" className="flex min-w-0 flex-col gap-2 border-t pt-4">
      <div className="flex min-h-7 flex-wrap items-center gap-x-3 gap-y-1">
        <span role="status">
          <TraceStatusBadge status={status} />
        </span>
        {code && !isHeld && <Code>{code}</Code>}
        <Link href={`/traces/${id}`} className="link mr-auto">
          Open the trace
        </Link>
        {views.length > 1 && (
          <Segments label="View of the result" options={views} value={view} onChange={choose} />
        )}
      </div>
      {isHeld ? (
        <Notice
          tone="warning"
          action={
            <ButtonLink size="sm" className="-my-1 text-ink" href={`/approvals/${approvalId}`}>
              Open the request
            </ButtonLink>
          }
        >
          It waits for approval. Its outcome will appear here.
        </Notice>
      ) : (
        message && <VisibleText multiline text={message} className="text-muted" />
      )}
      {view === "Table" && table && <ResultTable table={table} />}
      {view === "Table" && notice && <VisibleText multiline text={notice} className="text-warning text-xs" />}
      {view === "Text" && text && <CodeBlock label="result" text={text} />}
      {view === "JSON" && json && <CodeBlock label="result" text={json} />}
      {status === "done" && json && (
        <p className="text-muted text-xs">
          As an agent gets it, with any masks. The trace says what was masked.
        </p>
      )}
    </section>
  );
}
