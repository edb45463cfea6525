import { StatusBadge, type Tone } from "@/components/ui/badge";
import type { ChannelKind } from "@/lib/db/generated/enums";
import type { DeliveryView } from "@/lib/outreach/channel-views";

export const kindLabels: Record<ChannelKind, string> = { slack: "Slack", email: "Email", webhook: "Webhook" };

export const eventLabels: Record<DeliveryView["type"], string> = {
  "approval.requested": "New request",
  "approval.escalated": "Escalation",
  "approval.voted": "Vote",
  "approval.ended": "Outcome",
  "tool.quarantined": "Quarantined tools",
  alert: "Alert",
  test: "Test",
};

const states: Record<DeliveryView["state"], { label: string; tone: Tone }> = {
  queued: { label: "Queued", tone: "neutral" },
  sending: { label: "Sending", tone: "accent" },
  retrying: { label: "Retrying", tone: "warning" },
  sent: { label: "Sent", tone: "success" },
  skipped: { label: "Skipped", tone: "neutral" },
  failed: { label: "Failed", tone: "danger" },
};

export const statusFilter = {
  name: "status",
  label: "Status",
  options: [
    { value: "queued", label: "Not yet sent" },
    ...(["sent", "skipped", "failed"] as const).map((value) => ({ value, label: states[value].label })),
  ],
};

export function DeliveryBadge({ state }: Pick<DeliveryView, "state">) {
  return <StatusBadge tone={states[state].tone}>{states[state].label}</StatusBadge>;
}
