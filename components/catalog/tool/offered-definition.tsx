import { ActionButton } from "@/components/ui/action-button";
import type { Action } from "@/components/ui/action-result";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import type { ToolReview } from "@/lib/catalog/tool-review-view";
import { effectLabels } from "../labels";
import { Definition } from "./definition";
import { DefinitionDiff } from "./definition-diff";
import { OnceSeen } from "./once-seen";

/** A new or changed definition, and the decision on it. Without `review`, it is only shown. */
export function OfferedDefinition({ tool, review }: { tool: ToolReview; review: Action | undefined }) {
  const { id, offeredPin, offeredDefinition, effect, offeredEffect } = tool;
  const nameOf = (which: typeof effect) => effectLabels[which].label.toLowerCase();
  const decide = (decision: string) => ({ decision, tools: [{ id, offeredPin }] });

  const buttons = review && (
    <OnceSeen pin={offeredPin}>
      {tool.status === "quarantined" && (
        <ActionButton action={review} values={decide("refuse")} success="Refused">
          Refuse
        </ActionButton>
      )}
      <ActionButton variant="primary" action={review} values={decide("accept")} success="Accepted">
        Accept
      </ActionButton>
    </OnceSeen>
  );

  return (
    <Section
      title={tool.pin ? "What changed" : "A new definition"}
      description="No agent can see or call it until this definition is accepted."
      actions={buttons}
    >
      {offeredEffect && !tool.pin && <Notice>Once accepted, its effect is {nameOf(offeredEffect)}.</Notice>}
      {offeredEffect && tool.pin && offeredEffect !== effect && (
        <Notice tone="warning">
          Accepting changes its effect from {nameOf(effect)} to {nameOf(offeredEffect)}.
          {effect === "destructive" && " Its calls would no longer wait for approval."}
        </Notice>
      )}
      {tool.pin ? <DefinitionDiff changes={tool.changes} /> : <Definition definition={offeredDefinition} />}
    </Section>
  );
}
