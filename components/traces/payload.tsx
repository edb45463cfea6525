import type { ReactNode } from "react";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Section } from "@/components/ui/section";
import { VisibleText } from "@/components/ui/visible-text";
import type { TraceRecord } from "@/lib/insights/trace-schemas";
import type { Excerpt, PayloadSummary } from "@/lib/records/entry";
import { Inspection } from "./inspection";
import { PayloadViews } from "./payload-views";
import { type ShownPayload, showArguments, showResult } from "./shown-payload";

/** A call that was edited or judged again has its arguments in several records, and the last are those that count. */
export function Payloads({ records }: { records: TraceRecord[] }) {
  const judged = records.findLast((record) => record.arguments);
  const settled = records.findLast(
    ({ result, payload, inspection }) => result ?? payload?.result ?? inspection,
  );
  const kept = records.findLast(
    (record) => record.payload?.arguments && record.arguments?.digest === judged?.arguments?.digest,
  );
  return (
    <>
      {judged && (
        <Payload title="Arguments" excerpt={kept?.payload?.arguments} show={showArguments}>
          <Shape title="As proposed" summary={judged.arguments} />
          <Shape title="As the gate changed them" summary={judged.sentArguments} />
        </Payload>
      )}
      {settled && (
        <Payload title="Result" excerpt={settled.payload?.result} show={showResult}>
          {settled.inspection && <Inspection {...settled.inspection} />}
          <Shape
            title={settled.inspection?.exposed ? "As inspected" : "As the agent got it"}
            summary={settled.result}
          />
        </Payload>
      )}
    </>
  );
}

interface PayloadProps {
  title: string;
  excerpt: Excerpt | undefined;
  show(excerpt: Excerpt): ShownPayload;
  children: ReactNode;
}

function Payload({ title, excerpt, show, children }: PayloadProps) {
  if (!excerpt) {
    return (
      <Section title={title} description="No text of it is kept.">
        {children}
      </Section>
    );
  }
  return (
    <PayloadViews title={title} shown={show(excerpt)}>
      {excerpt.cut && <p className="text-warning text-xs">Cut short: a trace keeps only the start.</p>}
      {children}
    </PayloadViews>
  );
}

function Shape({ title, summary }: { title: string; summary: PayloadSummary | undefined }) {
  if (!summary) return null;
  return (
    <details className="text-muted text-xs">
      <summary className="w-fit py-1">
        {title}: {summary.size.toLocaleString("en")} characters
      </summary>
      <DescriptionList className="gap-y-1 font-mono">
        {Object.entries(summary.shape).map(([name, type]) => (
          <Description key={name} term={<VisibleText text={name} />}>
            {/^\d+$/.test(type) ? `${type} not named` : type}
          </Description>
        ))}
        <Description term="Digest">{summary.digest}</Description>
      </DescriptionList>
    </details>
  );
}
