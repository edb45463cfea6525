"use client";

import { ShieldCheck } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Dialog, DialogClose } from "@/components/ui/dialog";
import { FormActions } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import type { VerifiedStretch } from "@/lib/insights/verification";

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
      description="Each record, of calls as well as changes, is checked against its hash and the record before it. Calls go on meanwhile."
      trigger={trigger}
    >
      <Verification verify={verify} />
    </Dialog>
  );
}

/** Asks for one stretch after another for as long as it is shown. */
function Verification({ verify }: { verify: Action<VerifiedStretch> }) {
  const [found, setFound] = useState<VerifiedStretch>();
  const { run, error } = useAction(verify, {
    onSuccess: (stretch) => setFound(found ? join(found, stretch) : stretch),
    onError: () => {},
  });
  const isFinished = found !== undefined && !found.next;

  const goOn = useEffectEvent(run);
  useEffect(() => {
    if (!found || found.next) goOn({ after: found?.next });
  }, [found]);

  return (
    <div className="flex flex-col gap-4">
      {error && (
        <Notice tone="danger" title="The check did not finish">
          {error}
        </Notice>
      )}
      {isFinished ? (
        <Verdict {...found} />
      ) : (
        <label className="flex flex-col gap-1.5 text-muted tabular-nums">
          {found
            ? `Checked ${figure(found.records)} of about ${figure(found.estimatedTotal)} records`
            : "Checking…"}
          <progress value={found?.records} max={found?.estimatedTotal} className="w-full accent-accent" />
        </label>
      )}
      <FormActions>
        <DialogClose>{isFinished ? "Done" : "Stop"}</DialogClose>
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
  };
}

function Verdict({ records, chains, faults }: VerifiedStretch) {
  const scope = `Records checked: ${figure(records)}. Chains: ${figure(chains)}.`;
  if (faults.length === 0) {
    return (
      <>
        <Notice tone="success" title="No record was altered">
          {scope}
        </Notice>
        <p className="text-muted">
          This check cannot tell if the last records of a chain, or a whole chain, were removed.
        </p>
      </>
    );
  }
  return (
    <>
      <Notice tone="danger" title="The log has been changed">
        {scope} Faults: {figure(faults.length)}.
      </Notice>
      <ul className="wrap-anywhere space-y-1 text-xs">
        {faults.slice(0, MOST_FAULTS_LISTED).map(({ chain, seq, fault }) => (
          <li key={`${chain} ${seq}`}>
            Record {seq} of <span className="font-mono">{chain}</span> is {fault}.
          </li>
        ))}
        {faults.length > MOST_FAULTS_LISTED && (
          <li>And {figure(faults.length - MOST_FAULTS_LISTED)} more.</li>
        )}
      </ul>
    </>
  );
}
