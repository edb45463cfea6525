import { StatusBadge, type Tone } from "@/components/ui/badge";
import type { Filter } from "@/components/ui/filter-bar";
import type { AgentView } from "@/lib/agents/agent-views";

const statusLabels: Record<AgentView["status"], { label: string; tone: Tone }> = {
  active: { label: "Active", tone: "success" },
  paused: { label: "Paused", tone: "warning" },
  revoked: { label: "Revoked", tone: "danger" },
};

export const statusFilter: Filter = {
  name: "status",
  label: "Status",
  options: Object.entries(statusLabels).map(([value, { label }]) => ({ value, label })),
};

export function AgentStatusBadge({ agent }: { agent: AgentView }) {
  if (agent.status === "active" && agent.token === "none") return <StatusBadge>No token</StatusBadge>;
  if (agent.status === "active" && agent.observeUntil) {
    return (
      <StatusBadge tone="warning" title="In observe mode: its default holds are recorded and not made">
        Observed
      </StatusBadge>
    );
  }
  const { label, tone } = statusLabels[agent.status];
  return <StatusBadge tone={tone}>{label}</StatusBadge>;
}
