import { Fragment } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/section";
import { ALLOWED_HOSTS } from "@/lib/facts/coding/lists";
import type { CodingPolicyView } from "@/lib/policy/coding/view";
import { VerdictBadge } from "./labels";
import { rulePath } from "./paths";

export function CodingRules({ coding, manages }: { coding: CodingPolicyView; manages: boolean }) {
  return (
    <Section
      title="Default coding policy"
      description="Built-in rules for a coding agent’s own tools. Every other call of those passes. Each yields only to a rule that replaces it."
      actions={manages && <ButtonLink href="/policy/new?hosts=more">Allow more hosts</ButtonLink>}
    >
      <ul aria-label="Default coding policy" className="divide-y rounded-lg border">
        {coding.map((row) => (
          <CodingRule key={row.rule.name} {...row} manages={manages} />
        ))}
      </ul>
      <details className="text-xs">
        <summary className="w-fit py-1 text-muted">
          The {ALLOWED_HOSTS.length} hosts that are always allowed
        </summary>
        <p className="font-mono leading-5">{ALLOWED_HOSTS.join(", ")}</p>
      </details>
    </Section>
  );
}

function CodingRule({ rule, replacements, manages }: CodingPolicyView[number] & { manages: boolean }) {
  const { name, verdict = "hold", description } = rule;
  return (
    <li id={name} className="flex scroll-mt-24 items-start gap-2.5 px-3 py-1.5 target:bg-subtle">
      <span className="flex w-12 shrink-0">
        <VerdictBadge verdict={verdict} />
      </span>
      <div className="min-w-0 flex-1">
        {description}
        <p className="text-muted text-xs leading-5">
          {name}
          {replacements.map((other, position) => (
            <Fragment key={other}>
              {position === 0 ? " · yields to " : ", "}
              <Link href={rulePath(other)} className="link">
                {other}
              </Link>
            </Fragment>
          ))}
        </p>
      </div>
      {manages && (
        <span className="flex shrink-0 gap-x-3 text-xs leading-6 max-sm:flex-col">
          <Link href={`/policy/new?replaces=${name}`} aria-label={`Change ${name}`} className="link">
            Change
          </Link>
          <Link href={`/policy/new?off=${name}`} aria-label={`Switch off ${name}`} className="link">
            Switch off
          </Link>
        </span>
      )}
    </li>
  );
}
