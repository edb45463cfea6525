import { EffectBadge, kindLabels, StateBadge } from "@/components/catalog/labels";
import { Badge } from "@/components/ui/badge";
import type { GrantableTool } from "@/lib/agents/whitelist-views";

export function ToolBadges({ tool: { kind, effect, state } }: { tool: GrantableTool }) {
  return (
    <>
      {state !== "active" && <StateBadge state={state} />}
      {kind === "tool" ? <EffectBadge effect={effect} /> : <Badge>{kindLabels[kind].label}</Badge>}
    </>
  );
}
