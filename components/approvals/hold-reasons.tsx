import { toolPath } from "@/components/catalog/paths";
import { rulePath } from "@/components/policy/paths";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { type Actor, may } from "@/lib/core/actor";
import type { CardTool } from "@/lib/insights/approval-card";
import type { Card } from "./approval-card";

const classifiedBy: Partial<Record<CardTool["effectFrom"], string>> = {
  file: "The configuration file says so.",
  admin: "An admin said so.",
  preset: "The preset of its source says so.",
  annotations: "Its source says so.",
};

export function HoldReasons({ card, actor }: { card: Card; actor: Actor }) {
  return (
    <Section title="Why it was held" className="gap-1.5">
      {card.reasons.map(({ code, message }) => (
        <p key={code} className="wrap-anywhere">
          {message}{" "}
          {code === "destructive" && card.pinnedTool && (
            <Classification tool={card.pinnedTool} actor={actor} />
          )}
          <AboutRule rule={card.policy.rules.find(({ name }) => code === `rule:${name}`)} />
        </p>
      ))}
      {card.policy.changedArguments && (
        <Notice tone="accent" title="The gate changed the arguments that the agent sent" className="mt-1">
          {card.policy.changes.join(" ")} Approving runs the call with the changed ones.
        </Notice>
      )}
    </Section>
  );
}

function AboutRule({ rule }: { rule: Card["policy"]["rules"][number] | undefined }) {
  return (
    rule && (
      <>
        {rule.description}{" "}
        <Link href={rulePath(rule.name)} className="link">
          See the rule
        </Link>
      </>
    )
  );
}

function Classification({ tool, actor }: { tool: CardTool; actor: Actor }) {
  if (tool.effectVaries) return "Its effect is worked out for each call, from what the call would change.";
  if (tool.effect !== "destructive") return `It has since been classed as ${tool.effect}.`;
  if (tool.effectFrom !== "default") return classifiedBy[tool.effectFrom];
  return (
    <>
      That is only because nobody has classified this tool.{" "}
      {may(actor, "manage the catalog") ? (
        <Link href={toolPath(tool.id)} className="link">
          Classify it in the catalog
        </Link>
      ) : (
        "An admin can do so in the catalog."
      )}
    </>
  );
}
