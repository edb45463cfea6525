// biome-ignore-all lint/suspicious/noArrayIndexKey: parts have no identity but their place
"use client";

import { type ReactNode, useState } from "react";
import { ResultTable } from "@/components/catalog/trial/result-table";
import { CodeBlock } from "@/components/ui/code";
import { Section } from "@/components/ui/section";
import { Segments } from "@/components/ui/segments";
import { VisibleText } from "@/components/ui/visible-text";
import type { ShownPayload } from "./shown-payload";

const VIEWS = ["Formatted", "JSON"] as const;

interface PayloadViewsProps {
  title: string;
  shown: ShownPayload;
  children: ReactNode;
}

export function PayloadViews({ title, shown: { parts, json }, children }: PayloadViewsProps) {
  const [view, setView] = useState<(typeof VIEWS)[number]>("Formatted");
  const noun = title.toLowerCase();
  return (
    <Section
      title={title}
      actions={<Segments label={`View of the ${noun}`} options={VIEWS} value={view} onChange={setView} />}
    >
      {view === "JSON" || parts.length === 0 ? (
        <CodeBlock label={`${noun} as JSON`} text={json} />
      ) : (
        parts.map((part, position) => (
          <div key={position} className="flex min-w-0 flex-col gap-1">
            {part.name !== undefined && (
              <VisibleText text={part.name} className="wrap-anywhere font-mono text-muted text-xs" />
            )}
            {"table" in part ? (
              <ResultTable table={part.table} isCut={part.isCut} />
            ) : (
              <CodeBlock label={`${noun}, part ${position + 1}`} text={part.text} className="max-h-64" />
            )}
          </div>
        ))
      )}
      {children}
    </Section>
  );
}
