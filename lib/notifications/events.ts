export const APPROVAL_EVENTS = [
  "approval.requested",
  "approval.escalated",
  "approval.voted",
  "approval.ended",
] as const;

/** What a channel can ask for. */
export const EVENT_TYPES = [...APPROVAL_EVENTS, "tool.quarantined", "alert"] as const;
export type EventType = (typeof EVENT_TYPES)[number];

/** Events are stored in clear, so they hold ids and Gatehouse's own words, and nothing else. */
export type NotificationEvent =
  | { type: (typeof APPROVAL_EVENTS)[number]; approvalId: string }
  | { type: "tool.quarantined"; sourceId: string; toolIds: string[] }
  /** `path` is a page of the console, such as `/traces`. */
  | { type: "alert"; title: string; sentence: string; path: string };

/** A test goes to one channel only, at the wish of this user. */
export type QueuedEvent = NotificationEvent | { type: "test"; userId: string };

/** Votes are left out: a Slack message shows them anyway, and elsewhere they are mostly noise. */
export const USUAL_EVENTS = EVENT_TYPES.filter((type) => type !== "approval.voted");
