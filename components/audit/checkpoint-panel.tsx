"use client";

import { Download } from "lucide-react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Notice } from "@/components/ui/notice";
import { Card } from "@/components/ui/section";
import { RelativeTime } from "@/components/ui/time";
import { useAction } from "@/components/ui/use-action";
import type { Checkpoint } from "@/lib/audit/checkpoint";
import type { AuditState } from "@/lib/audit/views";

export function SaveCheckpoint({ make }: { make: Action<Checkpoint> }) {
  const { run, pending } = useAction(make, {
    success: "Checkpoint signed. Keep the file away from the database.",
    onSuccess: download,
  });
  return (
    <Button pending={pending} onClick={() => run()}>
      <Download aria-hidden /> Save a checkpoint
    </Button>
  );
}

function download(checkpoint: Checkpoint): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(
    new Blob([`${JSON.stringify(checkpoint)}\n`], { type: "application/json" }),
  );
  link.download = `gatehouse-checkpoint-${checkpoint.number}.json`;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function CheckpointPanel({ state }: { state: AuditState }) {
  const { latest, key, fingerprint, retentionDays, unfinishedErasures } = state;
  return (
    <>
      {latest?.isBroken && (
        <Notice tone="danger" title="The latest checkpoint met a record that is altered or missing">
          Verify the log to find it.
        </Notice>
      )}
      {unfinishedErasures > 0 && <Notice>Payloads are being erased in the background.</Notice>}
      <Card>
        <DescriptionList>
          <Description term="Latest checkpoint">
            {latest ? (
              <>
                Number {latest.number}, signed <RelativeTime at={latest.at} />
              </>
            ) : (
              "None yet. One is signed every five minutes."
            )}
          </Description>
          <Description term="Public key">
            <span className="select-all font-mono text-xs">{key}</span>
          </Description>
          <Description term="Fingerprint">
            <span className="select-all font-mono text-xs">{fingerprint}</span>
          </Description>
          <Description term="Retention">
            Calls are kept for {retentionDays === 1 ? "a day" : `${retentionDays} days`}, and changes for
            good.
          </Description>
        </DescriptionList>
      </Card>
    </>
  );
}
