import { useEffect, useEffectEvent, useState } from "react";
import type { Action } from "@/components/ui/action-result";
import type { RuleReview } from "@/lib/policy/review";

const TYPING_PAUSE_MS = 300;

/** The server's review of a rule, asked for whenever typing pauses. `first` is for the text that the page came with. */
export function useReview(text: string, first: RuleReview, action: Action<RuleReview>) {
  const [latest, setLatest] = useState({ text, review: first });

  /** Undefined if the server gave none. A save is checked again there, and reports why. */
  async function reviewNow(): Promise<RuleReview | undefined> {
    const result = await action({ rule: text }).catch(() => undefined);
    if (!result?.ok) return undefined;
    setLatest({ text, review: result.value });
    return result.value;
  }

  const reviewLater = useEffectEvent(reviewNow);
  useEffect(() => {
    if (text === latest.text) return;
    const timer = setTimeout(reviewLater, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text, latest.text]);

  return { review: latest.review, reviewNow };
}
