import { useEffect } from "react";
import { announceRequests } from "./announce";
import { useChoice } from "./choice";

/** Draws nothing. Unlike the page's own updates, it goes on while the tab is hidden. */
export function Announcer() {
  const isOn = useChoice() === "on";
  useEffect(() => {
    if (!isOn) return;
    const announcing = new AbortController();
    announceRequests(announcing.signal);
    return () => announcing.abort();
  }, [isOn]);
  return null;
}
