"use client";

import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Field, Select } from "@/components/ui/field";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { TimeLeft } from "@/components/ui/time";

const HOURS = { "1 hour": 1, "8 hours": 8, "1 day": 24, "3 days": 72, "7 days": 168, "14 days": 336 };

export function StartObserving({ agent, observe }: { agent: { id: string; name: string }; observe: Action }) {
  return (
    <ConfirmDialog
      trigger={
        <Button>
          <Eye aria-hidden />
          Observe
        </Button>
      }
      title={`Put ${agent.name} in observe mode?`}
      description="Its destructive calls will run with no approval, and their traces will say that they would have been held. Denials, and the holds of rules, still apply."
      submit="Start observe mode"
      action={observe}
      toInput={(data) => ({ id: agent.id, hours: Number(data.get("hours")) })}
      success="Observe mode started"
    >
      <Field label="For how long" name="hours" hint="It then ends by itself.">
        <Select>
          {Object.entries(HOURS).map(([label, hours]) => (
            <option key={hours} value={hours}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
    </ConfirmDialog>
  );
}

interface ObserveNoticeProps {
  agentId: string;
  /** Names the agent. */
  who: ReactNode;
  until: Date;
  /** Left out for someone who may only look. */
  observe?: Action;
}

export function ObserveNotice({ agentId, who, until, observe }: ObserveNoticeProps) {
  return (
    <Notice
      tone="warning"
      title={
        <>
          {who} is in observe mode for another <TimeLeft until={until} />
        </>
      }
      action={
        observe && (
          <ActionButton
            size="sm"
            action={observe}
            values={{ id: agentId, hours: 0 }}
            success="Observe mode ended"
            className="self-center text-ink"
          >
            End now
          </ActionButton>
        )
      }
    >
      Its destructive calls run with no approval.{" "}
      <Link href={`/traces?agent=${agentId}&difference=observe`} className="underline">
        See the calls that would have been held
      </Link>
    </Notice>
  );
}
