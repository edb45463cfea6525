import { FileCog } from "lucide-react";
import { Badge, StatusBadge, type Tone } from "@/components/ui/badge";
import type { SourceView } from "@/lib/catalog/source-views";
import type { ToolView } from "@/lib/catalog/tool-views";
import type { Content, Effect, Zone } from "@/lib/db/generated/enums";

type Explained = { label: string; meaning: string };
type Toned = { label: string; tone: Tone };

export const zoneLabels: Record<Zone, Explained> = {
  internal: { label: "Internal", meaning: "Your own system. What it returns is confidential." },
  trusted: {
    label: "Trusted",
    meaning:
      "An outside service that you work in. Its results are confidential, but personal data and secrets must not go there.",
  },
  external: { label: "External", meaning: "Whatever an agent sends to it leaves your organisation." },
};

export const contentLabels: Record<Content, Explained> = {
  records: { label: "Records", meaning: "Business data, which may hold personal details." },
  code: { label: "Code", meaning: "Files under version control. A preset’s edits run without approval." },
  public: { label: "Public", meaning: "Text that anyone may have written, such as web pages." },
};

export const effectLabels: Record<Effect, Toned> = {
  read: { label: "Read", tone: "neutral" },
  write: { label: "Write", tone: "accent" },
  destructive: { label: "Destructive", tone: "danger" },
};

export const originLabels: Record<ToolView["effectFrom"], string> = {
  file: "Configuration file",
  admin: "Set by an admin",
  preset: "Preset",
  annotations: "Its own annotations",
  protocol: "Always a read",
  default: "Not confirmed",
};

export const stateLabels: Record<ToolView["status"], Toned> = {
  active: { label: "Active", tone: "success" },
  quarantined: { label: "Quarantined", tone: "warning" },
  refused: { label: "Refused", tone: "neutral" },
  withheld: { label: "Withheld", tone: "danger" },
  missing: { label: "Missing", tone: "neutral" },
};

export const kindLabels: Record<ToolView["kind"], { label: string }> = {
  tool: { label: "Tool" },
  prompt: { label: "Prompt" },
  resources: { label: "Resources" },
};

const healthLabels: Record<SourceView["health"], Toned> = {
  starting: { label: "Starting", tone: "neutral" },
  up: { label: "Up", tone: "success" },
  down: { label: "Down", tone: "danger" },
};

export function Options({ labels }: { labels: Record<string, { label: string }> }) {
  return Object.entries(labels).map(([value, { label }]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

export function EffectBadge({ effect }: { effect: Effect }) {
  return <Badge tone={effectLabels[effect].tone}>{effectLabels[effect].label}</Badge>;
}

export function StateBadge({ state }: { state: ToolView["status"] }) {
  return <StatusBadge tone={stateLabels[state].tone}>{stateLabels[state].label}</StatusBadge>;
}

export function HealthBadge({ health, kind }: Pick<SourceView, "health"> & { kind?: string }) {
  if (kind === "client") return <Badge title="Its callers run its tools">Client</Badge>;
  return <StatusBadge tone={healthLabels[health].tone}>{healthLabels[health].label}</StatusBadge>;
}

export function ManagedBadge() {
  return (
    <Badge title="Managed in the configuration file">
      <FileCog aria-hidden />
      Managed
    </Badge>
  );
}

export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
