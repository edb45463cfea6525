import { useEffect, useRef, useState } from "react";

/** A click that comes sooner was meant for what was there before. */
const ARMED_AFTER_MS = 700;

/** What goes with a decision: when the request was opened, and how long it was really in front of the person. */
export type Attention = () => { openedAt: string; lookedMs: number };

/** Time counts only while the page is visible and has the focus. */
export function useAttention(): Attention {
  const [openedAt] = useState(() => new Date().toISOString());
  const watch = useRef<{ total: number; since?: number }>({ total: 0 });

  function lap(): number {
    const now = performance.now();
    const { total, since = now } = watch.current;
    const isLooking = document.visibilityState === "visible" && document.hasFocus();
    watch.current = { total: total + now - since, since: isLooking ? now : undefined };
    return watch.current.total;
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: `lap` reads only a ref
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["focus", "blur", "visibilitychange"]) {
      window.addEventListener(type, lap, { signal: listening.signal });
    }
    lap();
    return () => listening.abort();
  }, []);

  return () => ({ openedAt, lookedMs: lap() });
}

/** False for a moment after the buttons appear. */
export function useArmed(): boolean {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMED_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  return armed;
}
