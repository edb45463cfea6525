"use client";

import type { Action } from "@/components/ui/action-result";
import { Field, Select } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Card } from "@/components/ui/section";
import type { AgentReach } from "@/lib/catalog/onboarding";
import { countOf } from "../labels";

export function GrantForm({
  sourceId,
  agents,
  grant,
}: {
  sourceId: string;
  agents: AgentReach[];
  grant: Action;
}) {
  return (
    <Card className="flex max-w-3xl flex-col gap-4">
      <Form
        action={grant}
        values={{ sourceId }}
        success="Granted"
        className="sm:flex-row sm:flex-wrap sm:items-end"
      >
        <Field label="Agent" name="agentId" className="flex-1">
          <Select required defaultValue={agents.length === 1 ? agents[0]?.id : ""}>
            <option value="">Choose…</option>
            {agents.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="May call" name="scope" className="flex-1">
          <Select>
            <option value="all">Every tool, and those accepted later</option>
            <option value="reads">Only the tools that read</option>
          </Select>
        </Field>
        <SubmitButton>Grant</SubmitButton>
      </Form>
      {agents
        .filter(({ granted }) => granted > 0)
        .map(({ id, name, granted }) => (
          <Notice key={id} tone="success">
            <Link href={`/agents/${id}`} className="font-medium underline">
              {name}
            </Link>{" "}
            may call {countOf(granted, "tool")} of this source.
          </Notice>
        ))}
    </Card>
  );
}
