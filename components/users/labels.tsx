import { Badge, StatusBadge, type Tone } from "@/components/ui/badge";
import type { Filter } from "@/components/ui/filter-bar";
import type { UserStatus } from "@/lib/auth/users";
import type { Role } from "@/lib/core/actor";

export const roleLabels: Record<Role, { label: string; meaning: string }> = {
  admin: { label: "Admin", meaning: "Decides approvals, and manages sources, agents and users." },
  approver: { label: "Approver", meaning: "Decides approvals, and sees every agent, trace and tool." },
  auditor: { label: "Auditor", meaning: "Reads the audit log and all else, except held arguments." },
  member: { label: "Member", meaning: "Sees only their own agents, with those agents’ calls." },
};

const statusLabels: Record<UserStatus, { label: string; tone: Tone }> = {
  active: { label: "Active", tone: "success" },
  pending: { label: "No password", tone: "warning" },
  disabled: { label: "Disabled", tone: "neutral" },
};

const toOptions = (labels: Record<string, { label: string }>) =>
  Object.entries(labels).map(([value, { label }]) => ({ value, label }));

export const userFilters: Filter[] = [
  { name: "role", label: "Role", options: toOptions(roleLabels) },
  { name: "status", label: "Status", options: toOptions(statusLabels) },
];

export function RoleOptions() {
  return toOptions(roleLabels).map(({ value, label }) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

export function UserStatusBadge({ status }: { status: UserStatus }) {
  const { label, tone } = statusLabels[status];
  return <StatusBadge tone={tone}>{label}</StatusBadge>;
}

export function Groups({ groups }: { groups: string[] }) {
  if (groups.length === 0) return <span className="text-muted">None</span>;
  return groups.map((group) => (
    <Badge key={group} className="mr-1">
      {group}
    </Badge>
  ));
}
