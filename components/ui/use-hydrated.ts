import { useSyncExternalStore } from "react";

const neverChanges = () => () => {};

/** False on the server, and in the browser until React has taken the page over. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
}
