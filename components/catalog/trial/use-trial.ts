import { useEffect, useState } from "react";
import type { Action } from "@/components/ui/action-result";
import type { ShownOutcome } from "@/lib/trial/shown-outcome";
import type { ActingAs } from "@/lib/trial/try-tool";

const ASK_EVERY_MS = 1000;

export interface TrialActions {
  run: Action<ShownOutcome>;
  follow: Action<ShownOutcome>;
}

type HeldTrial = ActingAs & { id: string };

/** Runs trials of one tool, and follows a held one to its end, also after a visit to its approval. */
export function useTrial(toolId: string, actions: TrialActions) {
  const storageKey = `gatehouse.trial.${toolId}`;
  const [outcome, setOutcome] = useState<ShownOutcome>();
  const [awaited, setAwaited] = useState<HeldTrial>();
  // Each refresh of the page brings a new function for the same action.
  const [follow] = useState(() => actions.follow);

  useEffect(() => {
    const remembered = sessionStorage.getItem(storageKey);
    if (remembered) setAwaited(JSON.parse(remembered));
  }, [storageKey]);

  useEffect(() => {
    if (!awaited) return;
    let wanted = true;
    let timer = setTimeout(ask);

    async function ask() {
      const answer = document.hidden ? undefined : await follow(awaited).catch(() => undefined);
      if (!wanted) return;
      if (answer?.ok) setOutcome(answer.value);
      const isOver = answer?.ok ? answer.value.status !== "pending" : answer?.code === "NOT_FOUND";
      if (isOver) sessionStorage.removeItem(storageKey);
      else timer = setTimeout(ask, ASK_EVERY_MS);
    }
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [awaited, follow, storageKey]);

  async function run(as: ActingAs, args: string) {
    setAwaited(undefined);
    setOutcome(undefined);
    sessionStorage.removeItem(storageKey);

    const answer = await actions.run({ ...as, toolId, arguments: args });
    if (!answer.ok) return answer;
    setOutcome(answer.value);
    if (answer.value.status === "pending") {
      const held = { ...as, id: answer.value.id };
      sessionStorage.setItem(storageKey, JSON.stringify(held));
      setAwaited(held);
    }
    return answer;
  }

  return { outcome, run };
}
