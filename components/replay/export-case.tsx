"use client";

import { Download, FlaskConical } from "lucide-react";
import { useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Dialog, DialogClose } from "@/components/ui/dialog";
import { download } from "@/components/ui/download";
import { FormActions } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import type { ExportedCase } from "@/lib/replay/export/export-case";

export function ExportCase({ id, write }: { id: string; write: Action<ExportedCase> }) {
  const [exported, setExported] = useState<ExportedCase>();
  const { run, pending } = useAction(write, { onSuccess: setExported });
  return (
    <>
      <Button pending={pending} onClick={() => run({ id })}>
        <FlaskConical aria-hidden />
        Export as test
      </Button>
      <Dialog
        wide
        title="This call as a policy test"
        description="Run it with gatehouse policy test, against the file from gatehouse config export."
        open={exported !== undefined}
        onOpenChange={() => setExported(undefined)}
      >
        {exported && (
          <div className="flex flex-col gap-4">
            {!exported.reproduces && (
              <Notice tone="warning" title="The case does not go as the call did">
                The set-up has changed, or the verdict needs something that the trace does not keep. It
                expects what it gets now.
              </Notice>
            )}
            <CodeBlock label="case file" text={exported.text} />
            <FormActions>
              <DialogClose>Done</DialogClose>
              <Button variant="primary" onClick={() => download(exported, "application/yaml")}>
                <Download aria-hidden />
                Download
              </Button>
            </FormActions>
          </div>
        )}
      </Dialog>
    </>
  );
}
