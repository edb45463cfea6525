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
