"use client";

import { PlugZap } from "lucide-react";
import { useState } from "react";
import { countOf } from "@/components/catalog/labels";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { useAction } from "@/components/ui/use-action";
import type { ProviderReport } from "@/lib/models/test-provider";

export function ProviderTest({ id, test }: { id: string; test: Action<ProviderReport> }) {
  const [report, setReport] = useState<ProviderReport>();
  const { run, pending } = useAction(test, { onSuccess: setReport });
  const button = (
    <Button pending={pending} onClick={() => run({ id })}>
      {!pending && <PlugZap aria-hidden />}
      Test connection
    </Button>
  );
  return (
    <Section
      title="Connection"
      description="Asks the provider for its models. It spends no tokens."
      actions={button}
    >
      {!pending && report && <Report report={report} />}
    </Section>
  );
}

function Report({ report }: { report: ProviderReport }) {
  if (report.fault !== null) {
    return (
      <Notice tone="danger" title="The test failed">
        {report.fault}
      </Notice>
    );
  }
  const { models } = report;
  return (
    <>
      <Notice tone="success" title={`Connected. It lists ${countOf(models.length, "model")}.`} />
      {models.length > 0 && <CodeBlock label="models" text={models.join("\n")} className="max-h-48" />}
    </>
  );
}
