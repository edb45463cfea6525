import { Bot } from "lucide-react";
import { countOf } from "@/components/catalog/labels";
import { Button } from "@/components/ui/button";
import type { Suggestion } from "@/lib/playground/events";
import type { PlaygroundAgent } from "@/lib/playground/setup";

interface WelcomeProps {
  agent: PlaygroundAgent;
  suggestions: Suggestion[];
  /** Undefined while nothing can be sent. */
  onPick?(prompt: string): void;
}

export function Welcome({ agent, suggestions, onPick }: WelcomeProps) {
  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto">
      <div className="m-auto flex w-full max-w-xl flex-col items-center px-4 py-6 text-center">
        <span className="mb-3 rounded-xl bg-accent-soft p-2.5 text-accent">
          <Bot aria-hidden className="size-5" strokeWidth={1.5} />
        </span>
        <h2 className="wrap-anywhere font-semibold text-base tracking-tight">Ask {agent.name}</h2>
        <p className="text-balance text-muted">
          It has {countOf(agent.tools, "tool")}, and the same rules as when it works alone.
        </p>
        {suggestions.length > 0 && (
          <ul aria-label="Suggested prompts" className="mt-5 grid w-full gap-2 sm:grid-cols-2">
            {suggestions.map(({ prompt, shows }) => (
              <li key={prompt} className="flex min-w-0">
                <Button
                  disabled={!onPick}
                  onClick={() => onPick?.(prompt)}
                  className="wrap-anywhere h-auto w-full flex-col items-start justify-start gap-1 whitespace-normal rounded-lg border-line p-3 text-left hover:bg-subtle"
                >
                  {prompt}
                  <span className="font-normal text-muted text-xs">{shows}</span>
                </Button>
              </li>
            ))}
          </ul>
        )}
      </div>
    </div>
  );
}
