import { Section } from "@/components/ui/section";
import { concernNames, concerns, denies } from "@/lib/flow/concerns";
import { type Verdict, verdicts } from "@/lib/policy/rule";
import { VerdictBadge } from "./labels";

const rows: { verdict: Verdict; call: string; note: string }[] = [
  {
    verdict: "deny",
    call: "It has no grant, its tool is quarantined, or its arguments are invalid.",
    note: "No rule lifts this",
  },
  { verdict: "hold", call: "It is destructive.", note: "Yields to any verdict" },
  { verdict: "allow", call: "It reads or writes.", note: "Yields to any verdict" },
  ...concernNames.map((concern) => ({
    verdict: denies(concern) ? ("deny" as const) : ("hold" as const),
    call: concerns[concern],
    note: concern,
  })),
];

export function Defaults() {
  return (
    <Section
      title="Defaults"
      description="The strictest row that matches a call applies. A named row yields only to a rule that overrides it."
    >
      <ul aria-label="Defaults" className="divide-y rounded-lg border">
        {verdicts
          .flatMap((verdict) => rows.filter((row) => row.verdict === verdict))
          .map(({ verdict, call, note }) => (
            <li key={call} className="flex items-start gap-2.5 px-3 py-1.5">
              <span className="flex w-12 shrink-0">
                <VerdictBadge verdict={verdict} />
              </span>
              <span className="flex min-w-0 flex-1 justify-between gap-x-6 max-md:flex-col">
                {call}
                <span className="shrink-0 text-muted text-xs leading-5">{note}</span>
              </span>
            </li>
          ))}
      </ul>
    </Section>
  );
}
