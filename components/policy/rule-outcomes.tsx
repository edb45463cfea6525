import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { codingRules } from "@/lib/policy/coding/rules";
import { ShadowBadge } from "./labels";
import { rulePath } from "./paths";

export interface RuleOutcome {
  name: string;
  shadow: boolean;
  outcome: string;
  detail?: ReactNode;
}

const NOT_MATCHED = "not matched";
const MOST_IDLE_SHOWN = 5;

/** Those that matched come first, and a long list of the others is folded away. */
export function RuleOutcomes({ outcomes, linked }: { outcomes: RuleOutcome[]; linked: boolean }) {
  const matched = outcomes.filter(({ outcome }) => outcome !== NOT_MATCHED);
  const idle = outcomes.filter(({ outcome }) => outcome === NOT_MATCHED);
  const isFolded = idle.length > MOST_IDLE_SHOWN;
  return (
    <>
      <OutcomeList outcomes={isFolded ? matched : [...matched, ...idle]} linked={linked} />
      {isFolded && (
        <details className="text-xs">
          <summary className="w-fit py-1 text-muted">
            {idle.length.toLocaleString("en")} rules did not match
          </summary>
          <OutcomeList outcomes={idle} linked={linked} />
        </details>
      )}
    </>
  );
}

function describe(name: string, outcome: string): string | undefined {
  return outcome === NOT_MATCHED ? undefined : codingRules.find((rule) => rule.name === name)?.description;
}

function OutcomeList({ outcomes, linked }: { outcomes: RuleOutcome[]; linked: boolean }) {
  if (outcomes.length === 0) return null;
  return (
    <ul aria-label="Rule outcomes" className="divide-y rounded-md border text-xs">
      {outcomes.map(({ name, shadow, outcome, detail = describe(name, outcome) }) => (
        <li key={name} className="wrap-anywhere flex flex-wrap items-center gap-x-2 px-2.5 py-1.5 leading-5">
          {linked ? (
            <Link href={rulePath(name)} className="link">
              {name}
            </Link>
          ) : (
            <span className="font-medium">{name}</span>
          )}
          {shadow && <ShadowBadge />}
          <span className={outcome === NOT_MATCHED ? "ml-auto text-muted" : "ml-auto font-medium"}>
            {outcome}
          </span>
          {detail && <span className="w-full text-muted">{detail}</span>}
        </li>
      ))}
    </ul>
  );
}
