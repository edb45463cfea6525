import { useEffect } from "react";

/** Asks before a reload or a link throws unsaved changes away. */
export function useLeaveWarning(active: boolean, what: string): void {
  useEffect(() => {
    if (!active) return;
    const listening = new AbortController();
    const { signal } = listening;

    function askFirst(event: MouseEvent) {
      const followsLink = event.target instanceof Element && event.target.closest("a[href^='/']");
      if (!followsLink || event.metaKey || event.ctrlKey) return;
      if (!window.confirm(`Leave without saving the ${what}?`)) event.preventDefault();
    }
    document.addEventListener("click", askFirst, { capture: true, signal });
    window.addEventListener("beforeunload", (event) => event.preventDefault(), { signal });
    return () => listening.abort();
  }, [active, what]);
}
