"use client";

import { ScanEye } from "lucide-react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { FormDialog } from "@/components/ui/form-dialog";
import type { OpenedCapture } from "@/lib/audit/capture";
import type { Excerpt } from "@/lib/records/entry";

export function OpenCapture({ callId, open }: { callId: string; open: Action<OpenedCapture> }) {
  return (
    <FormDialog
      wide
      trigger={
        <Button>
          <ScanEye aria-hidden /> Open raw capture
        </Button>
      }
      title="Raw capture"
      description="It may hold personal data and secrets. The audit log records that you opened it before anything is shown."
      submit="Open"
      action={open}
      values={{ id: callId }}
      renderResult={(capture) => (
        <>
          <Raw title="Arguments, as sent" label="raw arguments" raw={capture.arguments} />
          {capture.result ? (
            <Raw title="Result, before masking" label="raw result" raw={capture.result} />
          ) : (
            <p className="text-muted">The source gave no answer.</p>
          )}
        </>
      )}
    />
  );
}

function Raw({ title, label, raw }: { title: string; label: string; raw: Excerpt }) {
  return (
    <div className="flex flex-col gap-1.5">
      <h3 className="font-medium">{title}</h3>
      <CodeBlock text={raw.text} label={label} />
      {raw.cut && <p className="text-muted text-xs">Only its start was kept.</p>}
    </div>
  );
}
