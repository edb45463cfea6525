"use client";

import { ChevronDown } from "lucide-react";
import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";
import { cn } from "./cn";
import { useFieldFault } from "./form";

/** The attributes that tie a control to the label, hint and error around it. */
const FieldControl = createContext({});

interface FieldProps {
  label: ReactNode;
  /** Names the control inside, and picks this field's fault out of the form's refusal. */
  name?: string;
  hint?: ReactNode;
  error?: string;
  className?: string;
  children: ReactNode;
}

export function Field({ label, name, hint, error, className, children }: FieldProps) {
  const id = useId();
  const refusal = useFieldFault(name);
  const fault = error ?? refusal;
  const control = {
    id,
    name,
    "data-field": name,
    "aria-invalid": fault ? true : undefined,
    "aria-describedby": fault || hint ? `${id}-notes` : undefined,
  };
  return (
    <div className={cn("flex min-w-0 flex-col gap-1.5", className)}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <FieldControl value={control}>{children}</FieldControl>
      <div id={`${id}-notes`} className="space-y-1 text-xs empty:hidden">
        {fault && (
          <p role="alert" className="text-danger">
            {fault}
          </p>
        )}
        {hint && <p className="text-muted">{hint}</p>}
      </div>
    </div>
  );
}

// A phone zooms in on a focused control whose text is under 16 pixels.
const controlClass =
  "w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 -outline-offset-1 placeholder:text-muted disabled:bg-subtle disabled:text-muted aria-invalid:border-danger pointer-coarse:text-base";

export function Input({ className, ...props }: ComponentProps<"input">) {
  return <input {...use(FieldControl)} {...props} className={cn(controlClass, "h-8", className)} />;
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">) {
  return (
    <textarea rows={3} {...use(FieldControl)} {...props} className={cn(controlClass, "py-1.5", className)} />
  );
}

/** The browser's own list, which suits phones and screen readers best. Its children are `<option>`s. */
export function Select({ className, ...props }: ComponentProps<"select">) {
  return (
    <span className={cn("relative block min-w-0", className)}>
      <select
        {...use(FieldControl)}
        {...props}
        className={cn(controlClass, "h-8 appearance-none truncate pr-7")}
      />
      <ChevronDown
        aria-hidden
        className="pointer-events-none absolute top-2.25 right-2 size-3.5 text-muted"
      />
    </span>
  );
}

type CheckboxProps = ComponentProps<"input"> & { label?: ReactNode; hint?: ReactNode };

/** Without a `label`, it needs an `aria-label`. It stays clickable inside a table row that is a link. */
export function Checkbox({ label, hint, className, ...props }: CheckboxProps) {
  return (
    <label className={cn("relative z-10 flex w-fit items-start gap-2", className)}>
      <input type="checkbox" {...props} className="my-0.5 size-4 shrink-0 accent-accent" />
      {label && (
        <span className="min-w-0">
          {label}
          {hint && <span className="block text-muted text-xs">{hint}</span>}
        </span>
      )}
    </label>
  );
}
