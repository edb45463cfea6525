import { useEffect, useEffectEvent, useState } from "react";
import type { ActionResult } from "./action-result";

const TYPING_PAUSE_MS = 300;

/** The server's review of a draft, asked for whenever typing pauses. `first` is for the text that the page came with. */
export function useReview<Review>(
  text: string,
  first: Review,
  ask: (text: string) => Promise<ActionResult<Review>>,
) {
  const [latest, setLatest] = useState({ text, review: first });

  /** Undefined if the server gave none. A save is checked again there, and reports why. */
  async function reviewNow(): Promise<Review | undefined> {
    const result = await ask(text).catch(() => undefined);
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

  return { review: latest.review, isCurrent: text === latest.text, reviewNow };
}
