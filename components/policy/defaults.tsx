import { Section } from "@/components/ui/section";
import type { Verdict } from "@/lib/policy/rule";
import { VerdictBadge } from "./labels";

const defaults: { verdict: Verdict; calls: string; note: string }[] = [
  { verdict: "deny", calls: "Not granted, quarantined or invalid", note: "No rule can lift this." },
  { verdict: "hold", calls: "Destructive calls", note: "Unless a rule with a verdict matches." },
  { verdict: "allow", calls: "Reads and writes", note: "Unless a stricter rule matches." },
];

export function Defaults() {
  return (
    <Section title="Defaults">
      <ul className="grid rounded-lg border max-lg:divide-y lg:grid-cols-3 lg:divide-x">
        {defaults.map(({ verdict, calls, note }) => (
          <li key={calls} className="flex items-start gap-2.5 px-3 py-2">
            <span className="flex w-12 shrink-0">
              <VerdictBadge verdict={verdict} />
            </span>
            <span>
              {calls}
              <span className="block text-muted text-xs">{note}</span>
            </span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
