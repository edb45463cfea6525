import { EyeOff } from "lucide-react";
import { routeLabels } from "@/components/audit/change-list";
import { Badge, type Tone } from "@/components/ui/badge";
import type { Actor } from "@/lib/core/actor";
import type { Verdict } from "@/lib/policy/rule";

export const verdictLabels: Record<Verdict, { label: string; tone: Tone; meaning: string }> = {
  deny: { label: "Deny", tone: "danger", meaning: "The call does not run." },
  hold: { label: "Hold", tone: "warning", meaning: "The call waits for a person." },
  mask: { label: "Mask", tone: "accent", meaning: "The call runs with some arguments masked." },
  warn: { label: "Warn", tone: "accent", meaning: "The call runs, and is flagged." },
  allow: { label: "Allow", tone: "success", meaning: "The call runs." },
};

export function VerdictBadge({ verdict }: { verdict: Verdict }) {
  return <Badge tone={verdictLabels[verdict].tone}>{verdictLabels[verdict].label}</Badge>;
}

export function ShadowBadge() {
  return (
    <Badge title="Records what it would have done, and does nothing">
      <EyeOff aria-hidden />
      Shadow
    </Badge>
  );
}

/** Follows a name. The configuration file's name already tells its route. */
export function describeRoute(via: Actor["via"] | undefined): string {
  return via && via !== "file" ? ` ${routeLabels[via]}` : "";
}
