import { useEffect, useState } from "react";
import { NO_ANSWER, postForLines } from "@/components/ui/post-for-lines";
import type { Progress } from "@/lib/replay/walk";

export interface LongWork<Result> {
  progress?: Progress;
  result?: Result;
  error?: { message: string };
}

/** Runs work on the server for as long as the component is shown, and afresh whenever `input` changes. */
export function useLongWork<Result>(path: string, input: object): LongWork<Result> {
  const [state, setState] = useState<LongWork<Result>>({});
  const body = JSON.stringify(input);

  useEffect(() => {
    const left = new AbortController();
    const show = (next: LongWork<Result>) => left.signal.aborted || setState(next);
    setState({});
    follow(path, body, left.signal, show).catch(() => show({ error: NO_ANSWER }));
    return () => left.abort();
  }, [path, body]);
  return state;
}

async function follow<Result>(
  path: string,
  body: string,
  signal: AbortSignal,
  show: (state: LongWork<Result>) => void,
): Promise<void> {
  for await (const state of postForLines<LongWork<Result>>(path, body, signal)) {
    show(state);
    if (!state.progress) return;
  }
  show({ error: NO_ANSWER });
}
