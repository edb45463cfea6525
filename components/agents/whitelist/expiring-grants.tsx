import { Timer } from "lucide-react";
import type { Action } from "@/components/ui/action-result";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Field, Select } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Section } from "@/components/ui/section";
import { TimeLeft } from "@/components/ui/time";
import type { Holder } from "@/lib/agents/grants";
import type { GrantView } from "@/lib/agents/whitelist-views";
import { GRANT_DURATIONS } from "../durations";
import { DurationField, readSeconds } from "./duration-field";
import { describeOrigin } from "./editing";

interface ExpiringGrantsProps {
  holder: Holder;
  grants: GrantView[];
  /** Left out for someone who may only look. */
  setExpiry?: Action;
}

/** The grants that end, the soonest first. */
export function ExpiringGrants({ holder, grants, setExpiry }: ExpiringGrantsProps) {
  const expiring = grants
    .flatMap(({ expiresAt, ...grant }) => (expiresAt ? { ...grant, expiresAt } : []))
    .sort((a, b) => a.expiresAt.getTime() - b.expiresAt.getTime());
  const own = grants.filter(({ from }) => from === "console");
  const dialog = setExpiry && own.length > 0 && (
    <ExpiryDialog holder={holder} grants={own} setExpiry={setExpiry} />
  );
  if (expiring.length === 0 && !dialog) return null;

  return (
    <Section
      title="Grants that expire"
      description={expiring.length === 0 ? "None. Every grant lasts until it is removed." : undefined}
      actions={dialog}
    >
      {expiring.length > 0 && (
        <ul aria-label="Grants that expire" className="divide-y rounded-lg border">
          {expiring.map((grant) => (
            <li
              key={`${grant.from} ${grant.pattern}`}
              className="flex min-h-9 items-center gap-2.5 px-3 py-1"
            >
              <span className="wrap-anywhere mr-auto font-mono text-xs">{grant.pattern}</span>
              {grant.from !== "console" && <Badge>{describeOrigin(grant)}</Badge>}
              <span className="shrink-0 text-muted">
                <TimeLeft until={grant.expiresAt.toISOString()} /> left
              </span>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}

function ExpiryDialog({ holder, grants, setExpiry }: Required<ExpiringGrantsProps>) {
  return (
    <FormDialog
      trigger={
        <Button>
          <Timer aria-hidden /> Set an expiry
        </Button>
      }
      title="Set when a grant ends"
      description="From that moment on, the gate refuses the tools that only this grant covers."
      submit="Save"
      action={setExpiry}
      values={{ holder }}
      toInput={(data) => ({ pattern: data.get("pattern"), ...readSeconds(data) })}
      success="Expiry saved"
    >
      <Field label="Grant" name="pattern">
        <Select>
          {grants.map(({ pattern }) => (
            <option key={pattern}>{pattern}</option>
          ))}
        </Select>
      </Field>
      <DurationField label="Lasts" seconds={GRANT_DURATIONS[2]} />
    </FormDialog>
  );
}
