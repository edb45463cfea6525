import { Braces, LoaderCircle } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { ArgumentField } from "@/components/catalog/trial/argument-fields";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import type { CallPreview } from "@/lib/approvals/schemas";
import { type Actor, may } from "@/lib/core/actor";
import { stringifyJson } from "@/lib/json/stringify";
import { ArgumentList } from "./argument-list";
import { readableJson } from "./argument-text";
import { Command } from "./command";
import { EnforcementLine } from "./effect/enforcement";
import { LongText } from "./long-text";
import type { ShownPreview } from "./use-preview";

interface ArgumentsProps {
  shown: ShownPreview;
  fields: ArgumentField[];
  actor: Actor;
  mayRead: boolean;
  /** They are those of a coding agent's shell. */
  isCommand?: boolean;
  /** Given when the arguments stand in for a preview. */
  whyNoPreview?: string;
  actions?: ReactNode;
}

export function Arguments(props: ArgumentsProps) {
  const { shown, actor, mayRead } = props;
  if (shown.preview) return <ExactArguments {...props} preview={shown.preview} />;
  if (shown.isAbsent) {
    const why =
      mayRead || may(actor, "decide approvals")
        ? "They are erased with the preview when a call ends or is held again. Its trace remains."
        : `Only those who may decide see a held call's effect, arguments and end user, and the ${actor.role} role may not.`;
    return <Section title="Arguments" description={why} />;
  }
  const retry = (
    <Button size="sm" onClick={shown.load}>
      Try again
    </Button>
  );
  return (
    <Section title="Arguments">
      {shown.loadError ? (
        <Notice tone="danger" action={retry}>
          {shown.loadError}
        </Notice>
      ) : (
        <p role="status" className="flex items-center gap-2 rounded-lg border p-3 text-muted">
          <LoaderCircle aria-hidden className="size-3.5 animate-spin" /> Loading the call, which is large…
        </p>
      )}
    </Section>
  );
}

function ExactArguments({
  preview,
  shown,
  fields,
  isCommand,
  whyNoPreview,
  actions,
}: ArgumentsProps & { preview: CallPreview }) {
  const [asJson, setAsJson] = useState(false);
  const args = preview.arguments;
  const text = useMemo(() => stringifyJson(args), [args]);
  const json = useMemo(() => asJson && readableJson(args), [asJson, args]);
  const buttons = (
    <>
      {actions}
      <Button
        size="sm"
        aria-pressed={asJson}
        onClick={() => setAsJson(!asJson)}
        className="aria-pressed:bg-hover"
      >
        <Braces aria-hidden /> JSON
      </Button>
      <CopyButton text={text} label="Copy the arguments as JSON" />
    </>
  );
  return (
    <Section title="Arguments" actions={buttons}>
      {json ? (
        <div className="rounded-lg border bg-subtle px-3 py-2 font-mono text-xs leading-5">
          <LongText key={json} text={json} />
        </div>
      ) : isCommand ? (
        <Command args={args} fields={fields} />
      ) : (
        <ArgumentList args={args} fields={fields} />
      )}
      {whyNoPreview && <EnforcementLine state="no preview">{whyNoPreview}</EnforcementLine>}
      {shown.isAbsent && (
        <p className="text-muted text-xs">Gatehouse has erased them. They remain only on this open page.</p>
      )}
    </Section>
  );
}
