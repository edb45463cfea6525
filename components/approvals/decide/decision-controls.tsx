import { Check, X } from "lucide-react";
import { type MouseEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { Field, Textarea } from "@/components/ui/field";
import { useHydrated } from "@/components/ui/use-hydrated";
import { useArmed } from "./use-attention";

export type Decision = "approve" | "reject";

interface DecisionButtonsProps {
  mayApprove: boolean;
  mayReject: boolean;
  /** For a decision on several requests. */
  count?: number;
  pending: boolean;
  onDecide(decision: Decision): void;
}

/** They belong to no `<form>` and have no shortcut, so no single key decides. Nor does a double click. */
export function DecisionButtons({ mayApprove, mayReject, count, pending, onDecide }: DecisionButtonsProps) {
  const [chosen, setChosen] = useState<Decision>();
  const armed = useArmed();
  const buttonFor = (decision: Decision, isAllowed: boolean) => ({
    disabled: !armed || (pending ? chosen !== decision : !isAllowed),
    pending: pending && chosen === decision,
    onClick(event: MouseEvent) {
      if (event.detail > 1) return;
      setChosen(decision);
      onDecide(decision);
    },
  });
  return (
    <div className="grid grid-cols-2 gap-2 *:h-9 pointer-coarse:*:h-11">
      <Button variant="danger" {...buttonFor("reject", mayReject)}>
        <X aria-hidden /> Reject {count}
      </Button>
      <Button variant="primary" {...buttonFor("approve", mayApprove)}>
        <Check aria-hidden /> Approve {count}
      </Button>
    </div>
  );
}

interface ReasonFieldProps {
  value: string;
  onChange(value: string): void;
  /** The request was settled while the reason was being typed. */
  isTooLate?: boolean;
}

export function ReasonField({ value, onChange, isTooLate }: ReasonFieldProps) {
  const hydrated = useHydrated();
  const hint = isTooLate
    ? "It was not sent: the request was settled first."
    : "Optional. With a rejection, the agent receives it.";
  return (
    <Field label="Reason" hint={hint}>
      <Textarea
        rows={2}
        aria-keyshortcuts="d"
        value={value}
        maxLength={2000}
        readOnly={isTooLate || !hydrated}
        onChange={(event) => onChange(event.target.value)}
      />
    </Field>
  );
}
