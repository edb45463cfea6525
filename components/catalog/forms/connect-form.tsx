import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Form, FormActions, SubmitButton } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { SourceCheck } from "@/lib/catalog/connect-source";

interface ConnectFormProps {
  action: Action<SourceCheck>;
  toInput(data: FormData): object;
  submit: string;
  /** Buttons beside the one that submits. */
  alternatives?: ReactNode;
  onChecked(check: SourceCheck): void;
  children: ReactNode;
}

/** Saves a source and waits for its first answer. If none comes, it shows the cause and keeps what was typed. */
export function ConnectForm({
  action,
  toInput,
  submit,
  alternatives,
  onChecked,
  children,
}: ConnectFormProps) {
  const frame = useRef<HTMLDivElement>(null);
  const [connecting, setConnecting] = useState(false);
  const [fault, setFault] = useState<string | null>(null);

  function start(data: FormData) {
    setConnecting(true);
    setFault(null);
    return toInput(data);
  }

  /** Progress ends a moment after the answer, by when the form shows a refusal. */
  function connect(input: unknown) {
    return action(input).finally(() => setTimeout(() => setConnecting(false)));
  }

  function finish(check: SourceCheck) {
    setFault(check.fault);
    onChecked(check);
  }

  // The form is taller than a screen, so what went wrong may be out of sight.
  useEffect(() => {
    if (!connecting) frame.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
  }, [connecting]);

  return (
    <div ref={frame}>
      <Form action={connect} toInput={start} onSuccess={finish}>
        {children}
        {connecting && <Progress />}
        {fault && (
          <Notice tone="danger" title="Saved, but it could not be reached">
            {fault}
          </Notice>
        )}
        <FormActions>
          {alternatives}
          <SubmitButton>{fault ? "Try again" : submit}</SubmitButton>
        </FormActions>
      </Form>
    </div>
  );
}

function Progress() {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((before) => before + 1), 1000);
    return () => clearInterval(timer);
  }, []);

  return (
    <Notice
      action={
        <span aria-hidden className="tabular-nums">
          {seconds} s
        </span>
      }
    >
      Connecting and listing its tools…
      {seconds >= 5 && " A first start can be slow while a package downloads."}
    </Notice>
  );
}
