import type { QueuedEvent } from "@/lib/notifications/events";

/** Slack sends every click here. */
export const SLACK_CLICKS_PATH = "/api/slack/interactions";

export const approvalPath = (id: string) => `/approvals/${id}`;

/** The console's page for what the event is about. */
export function pathOf(event: QueuedEvent): string {
  switch (event.type) {
    case "test":
      return "/notifications";
    case "alert":
      return event.path;
    case "tool.quarantined":
      return event.toolIds.length === 1
        ? `/catalog/tools/${event.toolIds[0]}`
        : `/catalog/sources/${event.sourceId}`;
    default:
      return approvalPath(event.approvalId);
  }
}
