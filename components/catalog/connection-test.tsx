"use client";

import { PlugZap } from "lucide-react";
import { type MouseEvent, useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { useAction } from "@/components/ui/use-action";
import { VisibleText } from "@/components/ui/visible-text";
import type { ConnectionReport } from "@/lib/catalog/test-connection";
import { Progress } from "./forms/progress";
import { countOf } from "./labels";

const MOST_WARNINGS = 20;

/** Gives a button and its findings, for the caller to place. */
export function useConnectionTest(
  test: Action<ConnectionReport>,
  toInput: (form: HTMLFormElement | null) => object,
) {
  const [report, setReport] = useState<ConnectionReport>();
  const { run, pending } = useAction(test, {
    onSuccess: setReport,
    onError: (fault) => setReport({ fault }),
  });
  const start = (event: MouseEvent<HTMLButtonElement>) => run(toInput(event.currentTarget.form));
  return {
    button: (
      <Button pending={pending} onClick={start}>
        {!pending && <PlugZap aria-hidden />}
        Test connection
      </Button>
    ),
    findings: pending ? <Progress /> : report && <Findings report={report} />,
    forget: () => setReport(undefined),
  };
}

export function SavedSourceTest({ id, test }: { id: string; test: Action<ConnectionReport> }) {
  const { button, findings } = useConnectionTest(test, () => ({ id }));
  return (
    <Section
      title="Connection"
      description="Connects afresh, lists its tools and looks for risks. It calls no tool."
      actions={button}
    >
      {findings}
    </Section>
  );
}

function Findings({ report }: { report: ConnectionReport }) {
  if (report.fault !== null) {
    return (
      <Notice tone="danger" title="The test failed">
        {report.fault}
      </Notice>
    );
  }

  const warnings = [...new Set(report.warnings)];
  const title = `Connected. It offers ${countOf(report.tools, "tool")}.`;
  if (warnings.length === 0) return <Notice tone="success" title={title} />;
  return (
    <Notice tone="warning" title={title}>
      <ul className="list-disc pl-4">
        {warnings.slice(0, MOST_WARNINGS).map((warning) => (
          <li key={warning}>
            <VisibleText text={warning} multiline />
          </li>
        ))}
        {warnings.length > MOST_WARNINGS && <li>And {warnings.length - MOST_WARNINGS} more.</li>}
      </ul>
    </Notice>
  );
}
