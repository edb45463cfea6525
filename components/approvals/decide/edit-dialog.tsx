import { RotateCcw } from "lucide-react";
import { type SubmitEvent, useState } from "react";
import { readObject } from "@/components/catalog/read-object";
import {
  type ArgumentField,
  fromFields,
  type Typed,
  toFields,
} from "@/components/catalog/trial/argument-fields";
import { ArgumentForm } from "@/components/catalog/trial/argument-form";
import { Button } from "@/components/ui/button";
import { CodeEditor } from "@/components/ui/code-editor";
import { Dialog, DialogClose } from "@/components/ui/dialog";
import { FormActions } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { Segments } from "@/components/ui/segments";
import { useAction } from "@/components/ui/use-action";
import { isSameJson } from "@/lib/json/canonical";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import type { CardActions } from "../actions";
import type { Card } from "../approval-card";
import { readableJson } from "../argument-text";
import { faultsByArgument } from "./edit-faults";

interface EditDialogProps {
  card: Card;
  /** As the person sees them, masked or revealed. */
  args: JsonObject;
  fields: ArgumentField[];
  edit: CardActions["edit"];
  onEdited(revision: number): void;
  onClose(): void;
}

/** Fields, or JSON text. */
type Draft = Typed | string;

const NO_FAULTS: Typed = new Map();

export function EditDialog({ card, args, fields, edit, onEdited, onClose }: EditDialogProps) {
  const original = () => asFields(fields, args) ?? readableJson(args);
  const [draft, setDraft] = useState<Draft>(original);
  const [refusal, setRefusal] = useState("");
  const { run, pending } = useAction(edit, {
    onError: setRefusal,
    onSuccess(revision) {
      onEdited(revision);
      onClose();
    },
  });

  const isJson = typeof draft === "string";
  const { value, fault, faults } = readDraft(fields, draft);
  const refused = isJson
    ? NO_FAULTS
    : faultsByArgument(
        refusal,
        fields.map(({ name }) => name),
      );
  const isChanged = !value || !isSameJson(value, args);
  const otherView = value && (isJson ? asFields(fields, value) : readableJson(value));
  const hasVotes = card.votes.some(({ revision }) => revision === card.revision);

  function change(next: Draft) {
    setDraft(next);
    setRefusal("");
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (value && isChanged && !pending)
      run({ id: card.id, revision: card.revision, arguments: stringifyJson(value) });
  }

  return (
    <Dialog
      wide
      open
      onOpenChange={onClose}
      title="Edit arguments"
      description="The call is judged and previewed again, and still needs approval. A masked value that you leave alone keeps its real one."
    >
      <form onSubmit={submit} className="flex flex-col gap-4">
        {hasVotes && <Notice tone="warning">Saving clears the votes cast so far.</Notice>}
        {isJson ? (
          <CodeEditor
            label="Arguments"
            hideLabel
            language="json"
            minLines={5}
            value={draft}
            onChange={change}
            diagnostics={fault ? [{ message: fault }] : []}
          />
        ) : (
          <ArgumentForm
            fields={fields}
            typed={draft}
            faults={new Map([...refused, ...faults])}
            onChange={change}
          />
        )}
        {refusal && refused.size === 0 && <Notice tone="danger">{refusal}</Notice>}
        <FormActions>
          <div className="mr-auto flex items-center gap-2">
            <Segments
              label="View"
              value={isJson ? "JSON" : "Fields"}
              options={[
                { value: "Fields", label: "Fields", disabled: isJson && !otherView },
                { value: "JSON", label: "JSON", disabled: !isJson && !otherView },
              ]}
              onChange={() => otherView && change(otherView)}
            />
            <Button variant="ghost" disabled={!isChanged} onClick={() => change(original())}>
              <RotateCcw aria-hidden /> Reset
            </Button>
          </div>
          <DialogClose />
          <Button type="submit" variant="primary" disabled={!value || !isChanged} pending={pending}>
            Save and preview
          </Button>
        </FormActions>
      </form>
    </Dialog>
  );
}

/** A text box would turn each carriage return into a line feed, so such arguments are edited as JSON. */
function asFields(fields: ArgumentField[], args: JsonObject): Typed | undefined {
  const typed = fields.length > 0 ? toFields(fields, args) : undefined;
  return typed && [...typed.values()].some((text) => text.includes("\r")) ? undefined : typed;
}

/** `value` is undefined while anything typed cannot be read. */
function readDraft(
  fields: ArgumentField[],
  draft: Draft,
): { value?: JsonObject; fault?: string; faults: Typed } {
  if (typeof draft === "string") return { ...readObject(draft), faults: NO_FAULTS };
  const { value, faults } = fromFields(fields, draft);
  return { value: faults.size === 0 ? value : undefined, faults };
}
