import { Pencil, Repeat } from "lucide-react";
import { useState } from "react";
import { verbatim } from "@/components/catalog/forms/source-form";
import type { ArgumentField } from "@/components/catalog/trial/argument-fields";
import { Button } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import { VisibleText } from "@/components/ui/visible-text";
import type { StandingRequest } from "@/lib/approvals/standing/request";
import type { JsonObject } from "@/lib/json/value";
import type { RevisionProps } from "../approval-card";
import { AllowLikeDialog } from "../standing/allow-like-dialog";
import { DecisionButtons, ReasonField } from "./decision-controls";
import { EditDialog } from "./edit-dialog";
import { useAttention } from "./use-attention";

export interface DecisionFormProps extends RevisionProps {
  /** Undefined until they are shown, and nothing can be approved before. */
  args: JsonObject | undefined;
  fields: ArgumentField[];
}

/** It stays mounted when someone else settles the request, and then keeps what was typed. */
export function DecisionForm(props: DecisionFormProps) {
  const { card, args, fields, actions, reason, setReason, showLatest, onEdited } = props;
  const { id, revision, viewer } = card;
  const attention = useAttention();
  const [confirmation, setConfirmation] = useState("");
  const [isEditing, setEditing] = useState(false);
  const [proposal, setProposal] = useState<StandingRequest>();
  const deciding = useAction(actions.decide, { onSuccess: () => setReason(""), onError: () => {} });
  const proposing = useAction(actions.propose, { onSuccess: setProposal });

  const word = card.summary?.grave;
  const isConfirmed = word === undefined || confirmation.trim().normalize() === word.trim().normalize();
  const isCurrent = args !== undefined && !showLatest;
  const ballot = () => ({ id, revision, reason, ...attention() });

  return (
    <>
      {(viewer?.mayDecide || (reason && !deciding.pending)) && (
        <ReasonField value={reason} onChange={setReason} isTooLate={!viewer} />
      )}
      {viewer?.mayDecide && (
        <>
          {word !== undefined && !viewer.hasVoted && (
            <Confirmation word={word} value={confirmation} onChange={setConfirmation} />
          )}
          <DecisionButtons
            mayApprove={isCurrent && isConfirmed && !viewer.hasVoted}
            mayReject={!showLatest}
            pending={deciding.pending}
            onDecide={(decision) => deciding.run({ ...ballot(), decision, confirmation })}
          />
          <div className="grid grid-cols-2 gap-2 pointer-coarse:*:h-10">
            <Button size="sm" aria-keyshortcuts="e" disabled={!isCurrent} onClick={() => setEditing(true)}>
              <Pencil aria-hidden /> Edit arguments
            </Button>
            <Button
              size="sm"
              disabled={!isCurrent || !viewer.mayAllowLike}
              pending={proposing.pending}
              onClick={() => proposing.run({ id })}
            >
              {!proposing.pending && <Repeat aria-hidden />} Allow like calls
            </Button>
          </div>
          {viewer.whyNotLike && (
            <p className="-mt-1 text-muted text-xs">No standing approval here. {viewer.whyNotLike}</p>
          )}
          {viewer.hasVoted && (
            <Notice tone="success">You have approved it. It waits for someone else.</Notice>
          )}
        </>
      )}
      {deciding.error && (
        <Notice tone="danger" title="Your decision was not confirmed">
          {deciding.error}
        </Notice>
      )}
      {args && isEditing && (
        <EditDialog
          card={card}
          args={args}
          fields={fields}
          edit={actions.edit}
          onEdited={onEdited}
          onClose={() => setEditing(false)}
        />
      )}
      {args && proposal && (
        <AllowLikeDialog
          card={card}
          args={args}
          proposal={proposal}
          ballot={ballot}
          decide={actions.decide}
          onDecided={() => setReason("")}
          onClose={() => setProposal(undefined)}
        />
      )}
    </>
  );
}

function Confirmation({
  word,
  value,
  onChange,
}: {
  word: string;
  value: string;
  onChange(value: string): void;
}) {
  const label = (
    <span className="text-danger">
      This call is grave. Type{" "}
      <Code>
        <VisibleText text={word} className="text-ink" />
      </Code>{" "}
      to approve it
    </span>
  );
  return (
    <Field label={label}>
      <Input {...verbatim} value={value} onChange={({ target }) => onChange(target.value)} />
    </Field>
  );
}
