import { useEffect, useRef, useState } from "react";
import { NO_ANSWER, postForLines } from "@/components/ui/post-for-lines";
import { recentHistory } from "@/lib/playground/defaults";
import type { ChatEvent, Ending, Step } from "@/lib/playground/events";

export interface Setup {
  agentId: string;
  provider: string;
  model: string;
  system: string;
}

/** One message, and all that came of it. */
export interface Turn {
  number: number;
  question: string;
  steps: Step[];
  /** Each follows the step of that number. */
  replies: { after: number; text: string }[];
  history: string[];
  state: "running" | "answered" | "out of steps" | "stopped" | "failed";
  error?: string;
}

type Line = ChatEvent & { result?: Ending; error?: { message: string } };

/** The whole chat lives here, and ends with the page. */
export function useChat() {
  const [turns, setTurns] = useState<Turn[]>([]);
  const chat = useRef<string>(undefined);
  const listening = useRef<AbortController>(undefined);
  useEffect(() => () => listening.current?.abort(), []);

  async function send(setup: Setup, text: string): Promise<void> {
    chat.current ??= crypto.getRandomValues(new Uint32Array(4)).join("-");
    listening.current = new AbortController();
    const { signal } = listening.current;
    const history = recentHistory(turns.map((turn) => turn.history));
    const body = JSON.stringify({ ...setup, chat: chat.current, history, text });

    setTurns([
      ...turns,
      { number: turns.length, question: text, steps: [], replies: [], history: [], state: "running" },
    ]);
    const hear = (line: Line) => signal.aborted || changeRunning((turn) => withLine(turn, line));
    try {
      for await (const line of postForLines<Line>("/api/console/playground", body, signal)) {
        hear(line);
        if (line.result || line.error) return;
      }
    } catch {
      // The connection broke, or the person stopped it.
    }
    hear({ error: NO_ANSWER });
  }

  function changeRunning(change: (turn: Turn) => Turn): void {
    setTurns((all) => all.map((turn) => (turn.state === "running" ? change(turn) : turn)));
  }

  function stop(): void {
    listening.current?.abort();
    changeRunning((turn) => ended(turn, "stopped"));
  }

  function clear(): void {
    listening.current?.abort();
    chat.current = undefined;
    setTurns([]);
  }

  return { turns, isRunning: turns.at(-1)?.state === "running", send, stop, clear };
}

function withLine(turn: Turn, { step, said, history, result, error }: Line): Turn {
  if (step) return { ...turn, steps: turn.steps.toSpliced(step.number, 1, step) };
  if (said) return { ...turn, replies: [...turn.replies, { after: turn.steps.length - 1, text: said }] };
  if (history) return { ...turn, history: [...turn.history, history] };
  const failure = error?.message ?? result?.failure;
  if (failure) return { ...ended(turn, "failed"), error: failure };
  return ended(turn, result?.ranOutOfSteps ? "out of steps" : "answered");
}

/** A held call is withdrawn, and the model's request is dropped. Only its trace tells what became of a running call. */
function ended(turn: Turn, state: Turn["state"]): Turn {
  const steps = turn.steps.map((step): Step => {
    if (step.status !== "running" && step.status !== "pending") return step;
    const isCancelled = state === "stopped" && (step.status === "pending" || step.kind === "model");
    return { ...step, status: isCancelled ? "cancelled" : "unknown" };
  });
  return { ...turn, steps, state };
}
