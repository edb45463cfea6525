"use client";

import { type ReactNode, useEffect, useEffectEvent, useId, useLayoutEffect, useRef, useState } from "react";
import { cn } from "./cn";
import type { Completer, Diagnostic, Language, MountedEditor } from "./code-mirror";

interface CodeEditorProps {
  label: string;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
  language: Language;
  value: string;
  onChange(value: string): void;
  /** Underlined in place, and listed below. */
  diagnostics?: Diagnostic[];
  complete?: Completer;
  hint?: ReactNode;
  placeholder?: string;
  minLines?: number;
  className?: string;
}

const LINE_HEIGHT = 20;
const PADDING = 12;

/** CodeMirror, fetched when first shown. Tab leaves it, as it leaves any other control. */
export function CodeEditor(props: CodeEditorProps) {
  const {
    label,
    hideLabel,
    language,
    value,
    diagnostics,
    hint,
    placeholder,
    minLines = 1,
    className,
  } = props;
  const id = useId();
  const holder = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<MountedEditor>();
  const [failedToLoad, setFailedToLoad] = useState(false);
  const onChange = useEffectEvent(props.onChange);
  const complete = useEffectEvent<Completer>((before) => props.complete?.(before));
  const currentValue = useEffectEvent(() => value);
  const minHeight = minLines * LINE_HEIGHT + PADDING;

  useEffect(() => {
    let mounted: MountedEditor | undefined;
    let isWanted = true;
    import("./code-mirror").then(
      ({ mountEditor }) => {
        if (!isWanted || !holder.current) return;
        const settings = { id, language, placeholder, minHeight, value: currentValue(), onChange, complete };
        mounted = mountEditor(holder.current, settings);
        setEditor(mounted);
      },
      () => setFailedToLoad(true),
    );
    return () => {
      isWanted = false;
      mounted?.destroy();
    };
  }, [id, language, placeholder, minHeight]);

  // Before any further key is handled, or an older value would overwrite what it typed.
  useLayoutEffect(() => editor?.setValue(value), [editor, value]);
  useEffect(() => editor?.setDiagnostics(diagnostics ?? []), [editor, diagnostics]);

  return (
    <div className={cn("flex min-w-0 flex-col gap-1.5", className)}>
      <span id={`${id}-label`} className={hideLabel ? "sr-only" : "font-medium"}>
        {label}
      </span>
      <div
        className={cn(
          "rounded-md border border-line-strong bg-surface pointer-coarse:text-base font-mono text-xs outline-accent -outline-offset-1 focus-within:outline-2",
          diagnostics?.length && "border-danger",
        )}
      >
        <div ref={holder} />
        {!editor && (
          <pre style={{ minHeight }} className="wrap-anywhere whitespace-pre-wrap px-2.5 py-1.5 leading-5">
            {value}
          </pre>
        )}
      </div>
      <div id={`${id}-notes`} aria-live="polite" className="space-y-1 text-xs empty:hidden">
        {failedToLoad && <p className="text-danger">The editor could not be loaded. Reload the page.</p>}
        {diagnostics?.map(({ message, start }) => (
          <p key={`${start}:${message}`} className="wrap-anywhere text-danger">
            {message}
          </p>
        ))}
        {hint && <p className="text-muted">{hint}</p>}
      </div>
    </div>
  );
}
