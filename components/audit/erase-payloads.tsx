"use client";

import { Eraser } from "lucide-react";
import { toast } from "sonner";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import type { ErasureOutcome } from "@/lib/audit/erasure";

const subjects = {
  trace: "this call",
  run: "every call of this run",
  agent: "every call of this agent",
};

interface ErasePayloadsProps {
  scope: keyof typeof subjects;
  id: string;
  erase: Action<ErasureOutcome>;
}

export function ErasePayloads({ scope, id, erase }: ErasePayloadsProps) {
  return (
    <ConfirmDialog
      trigger={
        <Button>
          <Eraser aria-hidden /> Erase payloads
        </Button>
      }
      title={`Erase the payloads of ${subjects[scope]}?`}
      description="The masked arguments and results, quotes of findings, summaries of settled requests and raw captures are erased for good. The records stay and still verify, and the erasure is recorded."
      submit="Erase"
      action={erase}
      values={{ scope, id }}
      onSuccess={({ finished }) =>
        toast.success(
          finished ? "Payloads erased" : "The newest are erased. The rest follow in the background.",
        )
      }
    />
  );
}
