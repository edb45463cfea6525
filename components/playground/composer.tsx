import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { LONGEST_MESSAGE } from "@/lib/playground/defaults";
import type { Suggestion } from "@/lib/playground/events";

interface ComposerProps {
  agent: string;
  suggestions: Suggestion[];
  isRunning: boolean;
  needsModel: boolean;
  onSend(text: string): void;
  onStop(): void;
  /** Shown beside the button. */
  children: ReactNode;
}

export function Composer({
  agent,
  suggestions,
  isRunning,
  needsModel,
  onSend,
  onStop,
  children,
}: ComposerProps) {
  const [text, setText] = useState("");
  const isReady = !isRunning && !needsModel;
  const canSend = isReady && text.trim() !== "";

  function send(): void {
    if (!canSend) return;
    onSend(text);
    setText("");
  }

  function sendOnEnter(event: KeyboardEvent): void {
    // Enter also completes a Korean or Japanese syllable.
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send();
  }

  return (
    <div className="flex flex-col gap-2 p-3">
      {isReady && suggestions.length > 0 && (
        <ul aria-label="Suggested prompts" className="grid grid-cols-2 gap-1.5 xl:grid-cols-4">
          {suggestions.map(({ prompt, title }) => (
            <li key={prompt} className="min-w-0">
              <Button
                size="sm"
                title={prompt}
                onClick={() => onSend(prompt)}
                className="w-full rounded-full border-line text-muted"
              >
                <span className="truncate">{title}</span>
              </Button>
            </li>
          ))}
        </ul>
      )}
      <div className="rounded-lg border border-line-strong bg-surface outline-accent -outline-offset-1 has-[textarea:focus-visible]:outline-2">
        <textarea
          aria-label="Message"
          placeholder={`Message ${agent}`}
          rows={1}
          maxLength={LONGEST_MESSAGE}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={sendOnEnter}
          className="field-sizing-content block max-h-40 w-full resize-none px-3 pt-2.5 pointer-coarse:text-base outline-none placeholder:text-muted"
        />
        <div className="flex items-center gap-2 p-2 pl-3">
          {children}
          {needsModel && <span className="text-muted text-xs">Name a model first.</span>}
          {isRunning ? (
            <Button size="sm" onClick={onStop} className="ml-auto">
              <Square aria-hidden className="size-2.5! fill-current" />
              Stop
            </Button>
          ) : (
            <Button
              variant="primary"
              size="icon"
              aria-label="Send"
              disabled={!canSend}
              onClick={send}
              className="ml-auto"
            >
              <ArrowUp aria-hidden />
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}
