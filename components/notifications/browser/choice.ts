import { useSyncExternalStore } from "react";

const KEY = "gatehouse-notifications";

/** `unavailable` covers plain HTTP to another machine, where browsers offer neither notifications nor locks. */
export type Choice = "on" | "off" | "blocked" | "unavailable";

/** Whether this browser shows notifications. All of its tabs agree. */
export function useChoice(): Choice {
  return useSyncExternalStore(onChange, currentChoice, () => "off");
}

export async function choose(on: boolean): Promise<void> {
  if (on && (await Notification.requestPermission()) === "granted") localStorage.setItem(KEY, "on");
  else localStorage.removeItem(KEY);
  // Other tabs get this event by themselves.
  dispatchEvent(new StorageEvent("storage", { key: KEY }));
}

function currentChoice(): Choice {
  if (!("Notification" in window && "locks" in navigator)) return "unavailable";
  if (Notification.permission === "denied") return "blocked";
  return Notification.permission === "granted" && localStorage.getItem(KEY) ? "on" : "off";
}

function onChange(listener: () => void): () => void {
  addEventListener("storage", listener);
  return () => removeEventListener("storage", listener);
}
