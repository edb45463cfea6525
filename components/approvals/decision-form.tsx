"use client";

import { Check, X } from "lucide-react";
import { type MouseEvent, useEffect, useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Field, Textarea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import { useHydrated } from "@/components/ui/use-hydrated";

/** A click that comes sooner was meant for the page before this one. */
const ARMED_AFTER_MS = 700;

type Decision = "approve" | "reject";

interface DecisionFormProps {
  approvalId: string;
  revision: number;
  isPending: boolean;
  decide: Action;
}

/**
 * Not a `<form>`, and without shortcuts, so that no single key decides. It stays mounted when someone else
 * settles the request, and then keeps what was typed.
 */
export function DecisionForm({ approvalId, revision, isPending, decide }: DecisionFormProps) {
  const [revisionSeen] = useState(revision);
  const [reason, setReason] = useState("");
  const [chosen, setChosen] = useState<Decision>();
  const [armed, setArmed] = useState(false);
  const hydrated = useHydrated();
  const { run, pending, error } = useAction(decide, { onSuccess: () => setReason(""), onError: () => {} });

  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMED_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);

  const buttonFor = (decision: Decision) => ({
    disabled: !armed || (pending && chosen !== decision),
    pending: pending && chosen === decision,
    onClick(event: MouseEvent) {
      if (event.detail > 1) return;
      setChosen(decision);
      run({ id: approvalId, decision, reason, revision: revisionSeen });
    },
  });

  const hint = isPending
    ? "Optional. With a rejection, the agent receives it."
    : "It was not sent: the request was settled first.";
  return (
    <>
      {(isPending || (reason && !pending)) && (
        <Field label="Reason" hint={hint}>
          <Textarea
            value={reason}
            maxLength={2000}
            readOnly={!isPending || !hydrated}
            onChange={(event) => setReason(event.target.value)}
          />
        </Field>
      )}
      {isPending && (
        <div className="grid grid-cols-2 gap-2 *:h-9 pointer-coarse:*:h-11">
          <Button variant="danger" {...buttonFor("reject")}>
            <X aria-hidden /> Reject
          </Button>
          <Button variant="primary" {...buttonFor("approve")}>
            <Check aria-hidden /> Approve
          </Button>
        </div>
      )}
      {error && (
        <Notice tone="danger" title="Your decision was not confirmed">
          {error}
        </Notice>
      )}
    </>
  );
}
