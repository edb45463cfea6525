import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Form, FormActions, SubmitButton } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { SourceCheck } from "@/lib/catalog/connect-source";
import { useConnectionTest } from "../connection-test";
import { sourcePath } from "../paths";
import { Progress } from "./progress";
import type { ProbeActions } from "./source-form";

interface ConnectFormProps {
  action: Action<SourceCheck>;
  test: ProbeActions["test"];
  toInput(data: FormData): object;
  submit: string;
  /** False where there is nothing to reach. */
  connects: boolean;
  /** Buttons beside the one that submits. */
  alternatives?: ReactNode;
  onChecked(check: SourceCheck): void;
  children: ReactNode;
}

/** Saves a source and waits for its first answer. If none comes, it shows the cause and keeps what was typed. */
export function ConnectForm({
  action,
  test,
  toInput,
  submit,
  connects,
  alternatives,
  onChecked,
  children,
}: ConnectFormProps) {
  const router = useRouter();
  const frame = useRef<HTMLDivElement>(null);
  const [connecting, setConnecting] = useState(false);
  const [fault, setFault] = useState<string | null>(null);
  const testing = useConnectionTest(test, (form) => toInput(new FormData(form ?? undefined)));

  function start(data: FormData) {
    setConnecting(true);
    setFault(null);
    testing.forget();
    return toInput(data);
  }

  /** Progress ends a moment after the answer, by when the form shows a refusal. */
  function connect(input: unknown) {
    return action(input).finally(() => setTimeout(() => setConnecting(false)));
  }

  function finish(check: SourceCheck) {
    if (check.awaitsAccount) return router.push(sourcePath(check.id));
    setFault(check.fault);
    onChecked(check);
  }

  // The form is taller than a screen, so what went wrong may be out of sight.
  useEffect(() => {
    if (!connecting) frame.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
  }, [connecting]);

  return (
    // What a test found holds only for the settings that it was run with.
    <div ref={frame} onInput={testing.forget}>
      <Form action={connect} toInput={start} onSuccess={finish}>
        {children}
        {connects && (connecting ? <Progress /> : testing.findings)}
        {fault && (
          <Notice tone="danger" title="Saved, but it could not be reached">
            {fault}
          </Notice>
        )}
        <FormActions>
          {connects && <div className="mr-auto">{testing.button}</div>}
          {alternatives}
          <SubmitButton>{fault ? "Try again" : submit}</SubmitButton>
        </FormActions>
      </Form>
    </div>
  );
}
