import { useEffect, useState } from "react";
import type { Progress } from "@/lib/replay/walk";

export interface LongWork<Result> {
  progress?: Progress;
  result?: Result;
  error?: { message: string };
}

const LOST = { message: "Gatehouse did not answer. Check the connection and try again." };

/** Runs work on the server for as long as the component is shown, and afresh whenever `input` changes. */
export function useLongWork<Result>(path: string, input: object): LongWork<Result> {
  const [state, setState] = useState<LongWork<Result>>({});
  const body = JSON.stringify(input);

  useEffect(() => {
    const left = new AbortController();
    const show = (next: LongWork<Result>) => left.signal.aborted || setState(next);
    setState({});
    follow(path, body, left.signal, show).catch(() => show({ error: LOST }));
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
  const response = await fetch(path, { method: "POST", body, signal });
  if (!response.ok || !response.body) return show(await response.json());

  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    const latest = lines.at(-1);
    if (!latest) continue;
    const state: LongWork<Result> = JSON.parse(latest);
    show(state);
    if (!state.progress) return;
  }
  show({ error: LOST });
}
