import { followChanges } from "@/components/shell/change-feed";
import { coalesce } from "@/lib/core/coalesce";
import { approvalPath } from "@/lib/outreach/paths";
import type { Waiting } from "@/lib/outreach/waiting-for";

const LOCK = "gatehouse-announcer";
/** In storage, so that the tab that takes over repeats nothing. */
const ANNOUNCED = "gatehouse-announced";

/** Shows a notification for each new request, until `signal` aborts. Of several tabs, one does it at a time. */
export function announceRequests(signal: AbortSignal): void {
  const shown = new Map<string, Notification>();
  // After a failure, the next change or reconnection tries again.
  const look = coalesce(() => announceNew(shown, signal).catch(() => {}));

  function lead(): Promise<unknown> {
    followChanges(signal, (news) => news === "changed" && look());
    return new Promise((end) => signal.addEventListener("abort", end));
  }
  navigator.locks.request(LOCK, { signal }, lead).catch(() => {});
}

async function announceNew(shown: Map<string, Notification>, signal: AbortSignal): Promise<void> {
  const response = await fetch("/api/console/waiting", { signal });
  if (!response.ok) return;
  const { ids, newest }: Waiting = await response.json();

  for (const [id, notification] of shown) {
    if (ids.includes(id)) continue;
    notification.close();
    shown.delete(id);
  }

  const announced = new Set(localStorage.getItem(ANNOUNCED)?.split(" "));
  localStorage.setItem(ANNOUNCED, ids.join(" "));
  const fresh = ids.filter((id) => !announced.has(id));
  const described = newest.filter(({ id }) => fresh.includes(id));

  if (described.length < fresh.length) {
    const count = fresh.length === 1 ? "A request waits" : `${fresh.length} requests wait`;
    show("Approval needed", `${count} for your decision.`, "/approvals");
  } else {
    for (const { id, title, sentence } of described) shown.set(id, show(title, sentence, approvalPath(id)));
  }
}

function show(title: string, body: string, path: string): Notification {
  const notification = new Notification(title, { body, icon: "/icon.svg" });
  notification.onclick = () => {
    // In a tab of its own, since this one may hold something half typed.
    window.open(path);
    notification.close();
  };
  return notification;
}
