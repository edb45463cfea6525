"use client";

import { createContext, type ReactNode, type SubmitEvent, use, useRef, useState } from "react";
import type { Action } from "./action-result";
import { Button, type ButtonProps } from "./button";
import { cn } from "./cn";
import { Notice } from "./notice";
import { type ActionOptions, useAction } from "./use-action";

interface Faults {
  byField: Record<string, string>;
  general?: string;
}

const noFaults: Faults = { byField: {} };
const FormState = createContext({ pending: false, faults: noFaults });

export interface FormProps<Value> extends Omit<ActionOptions<Value>, "onError"> {
  action: Action<Value>;
  /** Sent along with the fields, such as the id of what is being edited. */
  values?: object;
  /** Builds the input. By default each named field becomes a string, the pressed button included. */
  toInput?(data: FormData): object;
  resetOnSuccess?: boolean;
  className?: string;
  children: ReactNode;
}

/** Sends its fields to a server action. A refusal is shown beside the field it names, and what was typed stays. */
export function Form<Value>(props: FormProps<Value>) {
  const { action, values, toInput = Object.fromEntries, resetOnSuccess, className, children } = props;
  const form = useRef<HTMLFormElement>(null);
  const [faults, setFaults] = useState(noFaults);
  const { run, pending } = useAction(action, {
    success: props.success,
    onSuccess(value) {
      if (resetOnSuccess) form.current?.reset();
      props.onSuccess?.(value);
    },
    onError(message) {
      const found = assignFaults(message, (name) => findField(form.current, name) !== undefined);
      setFaults(found);
      findField(form.current, Object.keys(found.byField)[0])?.focus();
    },
  });

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    // React bubbles events through portals, so a dialog's form would also submit the form around it.
    event.stopPropagation();
    if (pending) return;
    setFaults(noFaults);
    run({ ...values, ...toInput(new FormData(event.currentTarget, event.nativeEvent.submitter)) });
  }

  return (
    <form ref={form} method="post" onSubmit={submit} className={cn("flex flex-col gap-4", className)}>
      <FormState value={{ pending, faults }}>
        {faults.general && <Notice tone="danger">{faults.general}</Notice>}
        {children}
      </FormState>
    </form>
  );
}

export function SubmitButton(props: ButtonProps) {
  return <Button type="submit" variant="primary" pending={use(FormState).pending} {...props} />;
}

export function FormActions({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap items-center justify-end gap-2">{children}</div>;
}

export function useFieldFault(name: string | undefined): string | undefined {
  const { faults } = use(FormState);
  return name === undefined ? undefined : faults.byField[name];
}

function findField(form: HTMLFormElement | null, name: string | undefined): HTMLElement | undefined {
  const fields = form?.querySelectorAll<HTMLElement>("[data-field]") ?? [];
  return [...fields].find((field) => field.dataset.field === name);
}

/** Reads the `path: fault; path: fault` that `parseInput` writes. A path belongs to the field that it starts with. */
function assignFaults(message: string, hasField: (name: string) => boolean): Faults {
  const byField: Record<string, string> = {};
  const general: string[] = [];
  for (const part of message.split("; ")) {
    const [, path = "", fault = ""] = /^([\w.]+): (.+)$/s.exec(part) ?? [];
    const name = [path, path.replace(/\.\d+$/, "")].find(hasField);
    if (name) byField[name] ??= fault.charAt(0).toUpperCase() + fault.slice(1);
    else general.push(part);
  }
  return { byField, general: general.join("; ") };
}
