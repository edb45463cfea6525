"use client";

import { ShieldCheck } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Dialog, DialogClose } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { FormActions } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { AbsoluteTime } from "@/components/ui/time";
import { useAction } from "@/components/ui/use-action";
import { describeFault } from "@/lib/audit/faults";
import type { VerifiedStretch } from "@/lib/audit/views";

const MOST_FAULTS_LISTED = 50;

const figure = (number: number) => number.toLocaleString("en");

export function VerifyLog({ verify }: { verify: Action<VerifiedStretch> }) {
  const trigger = (
    <Button>
      <ShieldCheck aria-hidden /> Verify the log
    </Button>
  );
  return (
    <Dialog
      title="Verify the log"
      description="Each record, of calls as well as changes, is checked against its hash, the record before it and the latest checkpoint. Calls go on meanwhile."
      trigger={trigger}
    >
      <WithSavedCheckpoint verify={verify} />
    </Dialog>
  );
}

/** The check starts at once, and again for each file that is chosen. */
function WithSavedCheckpoint({ verify }: { verify: Action<VerifiedStretch> }) {
  const [checkpoint, setCheckpoint] = useState<string>();
  return (
    <div className="flex flex-col gap-4">
      <Field label="Saved checkpoint" hint="Optional. One that was kept away from the database.">
        <Input
          type="file"
          className="h-auto py-1.5 file:mr-2 file:font-medium"
          onChange={async ({ target }) => setCheckpoint(await target.files?.[0]?.text())}
        />
      </Field>
      <Verification key={checkpoint} verify={verify} checkpoint={checkpoint} />
    </div>
  );
}

/** Asks for one stretch after another for as long as it is shown. */
function Verification({ verify, checkpoint }: { verify: Action<VerifiedStretch>; checkpoint?: string }) {
  const [found, setFound] = useState<VerifiedStretch>();
  const { run, error } = useAction(verify, {
    onSuccess: (stretch) => setFound(found ? join(found, stretch) : stretch),
    onError: () => {},
  });
  const isFinished = found !== undefined && !found.next;

  const goOn = useEffectEvent((after: VerifiedStretch["next"]) => run({ checkpoint, after }));
  useEffect(() => {
    if (!found || found.next) goOn(found?.next);
  }, [found]);

  return (
    <div className="flex flex-col gap-4">
      {error && (
        <Notice tone="danger" title="The check did not finish">
          {error}
        </Notice>
      )}
      {isFinished && <Verdict {...found} />}
      {!isFinished && !error && (
        <label className="flex flex-col gap-1.5 text-muted tabular-nums">
          {found
            ? `Checked ${figure(found.records)} of about ${figure(found.estimatedTotal)} records`
            : "Checking…"}
          <progress value={found?.records} max={found?.estimatedTotal} />
        </label>
      )}
      <FormActions>
        <DialogClose>{isFinished || error ? "Done" : "Stop"}</DialogClose>
      </FormActions>
    </div>
  );
}

function join(earlier: VerifiedStretch, later: VerifiedStretch): VerifiedStretch {
  return {
    ...later,
    records: earlier.records + later.records,
    chains: earlier.chains + later.chains,
    faults: earlier.faults.concat(later.faults),
    unlisted: earlier.unlisted + later.unlisted,
  };
}

function Verdict({ records, chains, faults, unlisted, against }: VerifiedStretch) {
  const total = faults.length + unlisted;
  const scope = `Records checked: ${figure(records)}. Chains: ${figure(chains)}.`;
  if (faults.length === 0) {
    return (
      <>
        <Notice tone="success" title="No record was altered">
          {scope}
        </Notice>
        <p className="text-muted">
          {against ? (
            <>
              Apart from retention, nothing is missing that checkpoint {against.number} covered on{" "}
              <AbsoluteTime at={against.at} />.
            </>
          ) : (
            "Without a saved checkpoint, a cut tail or a missing chain goes unnoticed if the database’s own checkpoints went with it."
          )}
        </p>
      </>
    );
  }
  return (
    <>
      <Notice tone="danger" title="The log has been changed">
        {scope} Faults: {figure(total)}.
      </Notice>
      <ul className="wrap-anywhere space-y-1 text-xs">
        {[...new Set(faults.slice(0, MOST_FAULTS_LISTED).map(describeFault))].map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
        {total > MOST_FAULTS_LISTED && <li>And {figure(total - MOST_FAULTS_LISTED)} more.</li>}
      </ul>
    </>
  );
}
