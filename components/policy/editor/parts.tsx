import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { CodeEditor } from "@/components/ui/code-editor";
import { completeExpression } from "@/lib/policy/builder/completion";
import type { RuleMistake } from "@/lib/policy/rule";
import type { Editing } from "./editing";

interface ExpressionProps {
  editing: Editing;
  /** Where it lies in the rule. */
  path: RuleMistake["path"];
  label: string;
  hideLabel?: boolean;
  value: string;
  onChange(value: string): void;
  hint?: string;
  placeholder?: string;
  minLines?: number;
}

export function Expression({ editing, path, ...props }: ExpressionProps) {
  if (editing.readOnly) return <CodeBlock label={props.label} text={props.value} />;

  // The server counts from the first character that is not a space.
  const indent = props.value.length - props.value.trimStart().length;
  const diagnostics = editing.mistakesAt(...path).map(({ message, start, end = 0 }) => ({
    message,
    start: start === undefined ? undefined : start + indent,
    end: end + indent,
  }));
  return (
    <CodeEditor
      {...props}
      language="expression"
      diagnostics={diagnostics}
      complete={(before) =>
        completeExpression(before, editing.draft.models ? "models" : editing.toolArguments)
      }
    />
  );
}

interface RowProps {
  /** Such as "Condition 2". */
  label: string;
  fault: string | undefined;
  /** Left out when the rule is only shown. */
  onRemove: (() => void) | false;
  children: ReactNode;
}

/** One of several like it, which can be removed. */
export function Row({ label, fault, onRemove, children }: RowProps) {
  return (
    <fieldset aria-label={label} className="flex min-w-0 items-start gap-1 rounded-md border bg-subtle p-2">
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        {children}
        <Fault>{fault}</Fault>
      </div>
      {onRemove && (
        <Button
          variant="ghost"
          size="icon"
          aria-label={`Remove ${label.toLowerCase()}`}
          onClick={onRemove}
          className="mt-0.5"
        >
          <X aria-hidden />
        </Button>
      )}
    </fieldset>
  );
}

export function AddButton({ onClick, children }: { onClick(): void; children: ReactNode }) {
  return (
    <Button size="sm" onClick={onClick} className="w-fit">
      <Plus aria-hidden />
      {children}
    </Button>
  );
}

export function Fault({ children }: { children: string | undefined }) {
  return (
    children && (
      <p role="alert" className="wrap-anywhere text-danger text-xs">
        {children}
      </p>
    )
  );
}
