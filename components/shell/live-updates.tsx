"use client";

import { WifiOff } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useState, useSyncExternalStore, useTransition } from "react";
import { followChanges } from "./change-feed";
import { makeRefreshesPatient } from "./patient-refresh";

/** Refreshes the page whenever something changes on the server. A hidden tab rests, and catches up when shown. */
export function LiveUpdates() {
  const router = useRouter();
  const visible = useSyncExternalStore(onVisibilityChange, isVisible, () => false);
  const [state, setState] = useState<"current" | "changed" | "offline">("current");
  const [refreshing, startRefresh] = useTransition();

  useEffect(makeRefreshesPatient, []);

  useEffect(() => {
    if (!visible) return;
    const following = new AbortController();
    followChanges(following.signal, setState);
    return () => following.abort();
  }, [visible]);

  // One refresh at a time, and no new one while offline.
  useEffect(() => {
    if (state !== "changed" || refreshing) return;
    setState("current");
    startRefresh(() => router.refresh());
  }, [state, refreshing, router]);

  return (
    <div aria-live="polite" className="pointer-events-none fixed inset-x-0 bottom-4 z-40 flex justify-center">
      {state === "offline" && (
        <p className="flex items-center gap-2 rounded-full border border-warning/40 bg-warning-soft px-3 py-1.5 font-medium text-warning shadow-overlay">
          <WifiOff aria-hidden className="size-3.5" />
          Offline. Reconnecting…
        </p>
      )}
    </div>
  );
}

function isVisible(): boolean {
  return document.visibilityState === "visible";
}

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}
