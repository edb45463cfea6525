"use client";

import { X } from "lucide-react";
import { type KeyboardEvent, useId, useState } from "react";
import { cn } from "./cn";
import { Input } from "./field";

const MOST_OFFERED = 50;

interface TagInputProps {
  values: string[];
  onChange(values: string[]): void;
  /** Offered as one types. Anything else may be entered too. */
  choices?: string[];
  /** Shown beside a choice. */
  noteFor?(choice: string): string | undefined;
  placeholder?: string;
  /** Needed outside a `Field`. */
  "aria-label"?: string;
}

/** A list of short texts. Enter adds what is typed or highlighted, and so does leaving the box. */
export function TagInput({ values, onChange, choices = [], noteFor, ...inputProps }: TagInputProps) {
  const listId = useId();
  const [typed, setTyped] = useState("");
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const wanted = typed.trim().toLowerCase();
  const offered = isOpen
    ? choices
        .filter((choice) => !values.includes(choice) && choice.toLowerCase().includes(wanted))
        .slice(0, MOST_OFFERED)
    : [];

  function add(value: string) {
    if (value && !values.includes(value)) onChange([...values, value]);
    setTyped("");
    setActive(-1);
    setOpen(false);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") setOpen(false);
    if (event.key === "Backspace" && typed === "" && !event.repeat) onChange(values.slice(0, -1));
    if (event.key === "Enter") {
      event.preventDefault();
      add(offered[active] ?? typed.trim());
    }
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      const next = Math.max(0, Math.min(active + (event.key === "ArrowDown" ? 1 : -1), offered.length - 1));
      setOpen(true);
      setActive(next);
      document.getElementById(`${listId}-${next}`)?.scrollIntoView({ block: "nearest" });
    }
  }

  return (
    <div className="relative flex min-h-8 min-w-0 flex-wrap items-center gap-1 rounded-md border border-line-strong bg-surface px-1 py-0.75 outline-accent -outline-offset-1 has-aria-invalid:border-danger has-[input:focus]:outline-2 has-[input:disabled]:bg-subtle">
      {values.map((value) => (
        <span key={value} className="flex min-w-0 items-center rounded bg-hover pl-1.5 font-mono text-xs">
          <span className="wrap-anywhere">{value}</span>
          <button
            type="button"
            aria-label={`Remove ${value}`}
            onClick={() => onChange(values.filter((other) => other !== value))}
            className="grid size-6 shrink-0 place-items-center rounded text-muted hover:text-ink disabled:w-1.5 disabled:opacity-0"
          >
            <X aria-hidden className="size-3" />
          </button>
        </span>
      ))}
      <Input
        {...inputProps}
        placeholder={values.length === 0 ? inputProps.placeholder : undefined}
        role="combobox"
        aria-expanded={offered.length > 0}
        aria-controls={offered.length > 0 ? listId : undefined}
        aria-activedescendant={offered[active] && `${listId}-${active}`}
        aria-autocomplete="list"
        autoComplete="off"
        autoCapitalize="none"
        value={typed}
        onChange={({ target }) => {
          setTyped(target.value);
          setActive(-1);
          setOpen(true);
        }}
        onClick={() => setOpen(true)}
        onBlur={() => add(typed.trim())}
        onKeyDown={onKeyDown}
        className="h-6 w-16 flex-1 rounded-none border-0 bg-transparent px-1.5 outline-none"
      />
      {offered.length > 0 && (
        <div
          id={listId}
          role="listbox"
          aria-label="Suggestions"
          tabIndex={-1}
          className="overlay absolute inset-x-0 top-full mt-1 max-h-60 overflow-y-auto p-1"
          // The box keeps the focus, also while the list is scrolled.
          onMouseDown={(event) => event.preventDefault()}
        >
          {offered.map((choice, position) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the box handles the keys
            <div
              key={choice}
              id={`${listId}-${position}`}
              role="option"
              tabIndex={-1}
              aria-selected={position === active}
              onClick={() => add(choice)}
              className={cn(
                "flex cursor-pointer justify-between gap-3 rounded px-2 py-1.5 text-xs hover:bg-hover",
                position === active && "bg-hover",
              )}
            >
              <span className="truncate font-mono">{choice}</span>
              <span className="shrink-0 text-muted">{noteFor?.(choice)}</span>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
