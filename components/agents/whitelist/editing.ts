import type { WhitelistDraft } from "@/lib/agents/whitelist-draft";
import type { GrantView } from "@/lib/agents/whitelist-views";

/** What every part of the editor works with. */
export interface Editing {
  draft: WhitelistDraft;
  /** Left out for someone who may only look. */
  setGranted?(patterns: string[], granted: boolean): void;
}

export function describeOrigin({ from, pattern }: GrantView): string {
  if (from === "console") return `via ${pattern}`;
  return from === "team" ? "from team" : "from file";
}

export const originHints: Record<GrantView["from"], string> = {
  console: "Remove that wildcard to choose tools one by one.",
  file: "The configuration file grants this, so it is removed there.",
  team: "The team grants this, so it is removed on the team’s page.",
};
