import { StatusBadge, type Tone } from "@/components/ui/badge";
import type { TraceView } from "@/lib/insights/trace-schemas";
import type { TraceStatus } from "@/lib/records/entry";

export const statusLabels: Record<TraceStatus, { label: string; tone: Tone }> = {
  done: { label: "Done", tone: "success" },
  failed: { label: "Failed", tone: "danger" },
  denied: { label: "Denied", tone: "danger" },
  pending: { label: "Pending", tone: "warning" },
  running: { label: "Running", tone: "accent" },
  rejected: { label: "Rejected", tone: "danger" },
  expired: { label: "Expired", tone: "neutral" },
  cancelled: { label: "Cancelled", tone: "neutral" },
  unknown: { label: "Unknown", tone: "warning" },
};

export function TraceStatusBadge({ status }: { status: TraceStatus }) {
  const { label, tone } = statusLabels[status];
  return <StatusBadge tone={tone}>{label}</StatusBadge>;
}

/** The interface that a call came through. */
export function entryLabel(entry: string): string {
  const labels: Record<string, string> = {
    console: "The console",
    hook: "A coding agent’s hook",
    sdk: "The SDK",
    llm: "The model proxy",
  };
  return labels[entry] ?? entry.toUpperCase();
}

export const REMOVED_AGENT = "A removed agent";
export const UNKNOWN_TOOL = "A tool that does not exist";

export function nameOfCall({ tool, model }: Pick<TraceView, "tool" | "model">): string {
  return tool ?? (model ? "A model that is not granted" : UNKNOWN_TOOL);
}

export function formatDuration(micros: number): string {
  if (micros < 1000) return `${micros} µs`;
  if (micros < 1_000_000) return `${(micros / 1000).toFixed(micros < 100_000 ? 1 : 0)} ms`;
  const seconds = micros / 1_000_000;
  return seconds < 120 ? `${seconds.toFixed(1)} s` : `${Math.round(seconds / 60)} min`;
}
