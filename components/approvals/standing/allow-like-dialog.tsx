import { useState } from "react";
import { verbatim } from "@/components/catalog/forms/source-form";
import { replaced } from "@/components/policy/editor/editing";
import type { Action } from "@/components/ui/action-result";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { VisibleText } from "@/components/ui/visible-text";
import type { StandingRequest } from "@/lib/approvals/standing/request";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import type { Card } from "../approval-card";
import { shorten } from "../argument-text";
import { type ConstraintDraft, fromConstraintDraft, kindsFor, toConstraintDraft } from "./constraint-draft";

const kindLabels: Record<ConstraintDraft["is"], string> = {
  equal: "is as in this call",
  one_of: "is one of",
  range: "is in the range",
  text: "starts with",
  path: "is inside the folder",
  any: "may be anything",
};

const durations = {
  "15m": "15 minutes",
  "1h": "1 hour",
  "8h": "8 hours",
  "1d": "1 day",
  "7d": "7 days",
  "30d": "30 days",
};

interface AllowLikeDialogProps {
  card: Card;
  args: JsonObject;
  proposal: StandingRequest;
  /** The rest of the decision, as of the moment that it is sent. */
  ballot(): object;
  decide: Action;
  onDecided(): void;
  onClose(): void;
}

export function AllowLikeDialog({
  card,
  args,
  proposal,
  ballot,
  decide,
  onDecided,
  onClose,
}: AllowLikeDialogProps) {
  const [drafts, setDrafts] = useState(() => {
    const proposed = new Map(Object.entries(proposal.constraints));
    return Object.entries(args).map(([name, value]) => toConstraintDraft(name, value, proposed.get(name)));
  });
  const [expires, setExpires] = useState(proposal.expires as keyof typeof durations);
  const [origin] = card.origins;

  function toInput(data: FormData) {
    const constraints = Object.fromEntries(drafts.map((draft) => [draft.name, fromConstraintDraft(draft)]));
    const standing = { constraints, expires, uses: Number(data.get("standing.uses")) };
    return { ...ballot(), decision: "approve", standing: stringifyJson(standing) };
  }

  return (
    <FormDialog
      wide
      open
      onOpenChange={onClose}
      title="Approve, and allow like calls"
      description={`${card.agent} may then call ${card.tool} without asking, within these limits${origin ? ` and only with data from ${origin.source}` : ""}. That includes requests that are waiting now. A denied or grave call never passes.`}
      action={decide}
      toInput={toInput}
      submit={`Approve and allow for ${durations[expires]}`}
      success="Like calls are allowed"
      onSuccess={onDecided}
    >
      <div className="divide-y rounded-lg border empty:hidden">
        {drafts.map((draft, position) => (
          <ConstraintRow
            key={draft.name}
            draft={draft}
            onChange={(change) => setDrafts(replaced(drafts, position, change))}
          />
        ))}
      </div>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Expires after" name="standing.expires">
          <Select value={expires} onChange={({ target }) => setExpires(target.value as typeof expires)}>
            {Object.entries(durations).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Most calls" name="standing.uses">
          <Input type="number" required min={1} max={10_000} defaultValue={proposal.uses} />
        </Field>
      </div>
    </FormDialog>
  );
}

interface ConstraintProps {
  draft: ConstraintDraft;
  onChange(change: Partial<ConstraintDraft>): void;
}

function ConstraintRow({ draft, onChange }: ConstraintProps) {
  const { name, value, is } = draft;
  return (
    <div className="grid items-start gap-x-3 gap-y-2 p-3 sm:grid-cols-2">
      <Field
        name={`standing.constraints.${name}`}
        label={<VisibleText text={name} className="wrap-anywhere font-mono text-xs" />}
      >
        <Select value={is} onChange={({ target }) => onChange({ is: target.value as typeof is })}>
          {kindsFor(value).map((kind) => (
            <option key={kind} value={kind}>
              {kindLabels[kind]}
            </option>
          ))}
        </Select>
      </Field>
      <div className="flex min-w-0 flex-col gap-1.5">
        <p className="wrap-anywhere text-muted text-xs leading-5">
          Now <VisibleText text={shorten(stringifyJson(value))} className="font-mono text-ink" />
        </p>
        <Limits draft={draft} onChange={onChange} />
      </div>
    </div>
  );
}

function Limits({ draft, onChange }: ConstraintProps) {
  const bound = (part: "min" | "max" | "prefix" | "values", label: string) => ({
    ...verbatim,
    "aria-label": `${label} of ${draft.name}`,
    placeholder: label,
    value: draft[part],
    onChange: ({ target }: { target: { value: string } }) => onChange({ [part]: target.value }),
  });
  switch (draft.is) {
    case "equal":
      return null;
    case "any":
      return <p className="text-warning text-xs sm:leading-8">Nobody will check this argument.</p>;
    case "one_of":
      return <Textarea {...bound("values", "Values")} placeholder="One value a line" />;
    case "range":
      return (
        <div className="flex items-center gap-2 text-muted *:text-ink">
          <Input {...bound("min", "Minimum")} /> to <Input {...bound("max", "Maximum")} />
        </div>
      );
    default:
      return <Input {...bound("prefix", draft.is === "path" ? "Folder" : "Start")} required />;
  }
}
