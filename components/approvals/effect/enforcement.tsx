import { ShieldCheck, ShieldOff } from "lucide-react";
import type { ReactNode } from "react";
import { toneClasses } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";

// Most tools have no preview. A warning on each of them would teach people to overlook warnings.
const looks = {
  enforced: { title: "Enforced", Icon: ShieldCheck, line: "bg-subtle text-muted", lead: "text-success" },
  "not enforced": { title: "Not enforced", Icon: ShieldOff, line: toneClasses.warning, lead: "" },
  "no preview": {
    title: "No preview is possible, so no effect is enforced",
    Icon: ShieldOff,
    line: "rounded-md bg-subtle text-muted",
    lead: "text-ink",
  },
};

/** Whether what is shown is also all that can happen. */
export function EnforcementLine({ state, children }: { state: keyof typeof looks; children: ReactNode }) {
  const { title, Icon, line, lead } = looks[state];
  return (
    <p className={cn("flex gap-2 px-3 py-2", line)}>
      <Icon aria-hidden className={cn("mt-0.5 size-4 shrink-0", lead)} />
      <span className="wrap-anywhere min-w-0">
        <strong className={cn("font-medium", lead)}>{title}.</strong> {children}
      </span>
    </p>
  );
}
