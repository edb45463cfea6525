"use client";

import type { ReactNode } from "react";
import type { Action } from "@/components/ui/action-result";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Field, Input } from "@/components/ui/field";
import { Form, FormActions, SubmitButton } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { Card, Section } from "@/components/ui/section";
import type { AgentChoices, AgentView } from "@/lib/agents/agent-views";
import { LONGEST_WAIT_SECONDS } from "@/lib/agents/wait";
import { AgentFields, readAgentFields } from "./agent-fields";
import { RemoveDialog } from "./remove-dialog";

interface Editing {
  choices: AgentChoices;
  update: Action;
  remove: Action;
}

interface AgentSettingsProps {
  agent: AgentView;
  /** Left out for someone who may only look. */
  editing?: Editing;
  /** More sections, shown above the one that removes the agent. */
  children: ReactNode;
}

export function AgentSettings({ agent, editing, children }: AgentSettingsProps) {
  return (
    <div className="flex max-w-3xl flex-col gap-6">
      <Card>{editing ? <SettingsForm agent={agent} {...editing} /> : <Facts agent={agent} />}</Card>
      {children}
      {editing && (
        <Section
          title="Remove"
          description={
            agent.managed
              ? "To remove this agent, delete it from the configuration file."
              : "Deletes the agent with its token and grants. Its traces stay."
          }
          actions={
            !agent.managed && (
              <RemoveDialog what="agent" target={agent} remove={editing.remove}>
                Its token stops working, and calls that wait for approval are cancelled. This cannot be
                undone.
              </RemoveDialog>
            )
          }
        />
      )}
    </div>
  );
}

function SettingsForm({ agent, choices, update }: { agent: AgentView } & Editing) {
  return (
    <Form action={update} values={{ id: agent.id }} toInput={readAgentFields} success="Saved">
      {agent.managed && (
        <Notice>
          The configuration file sets the name, team, wait and what may be requested. An edit here would be
          undone at the next start.
        </Notice>
      )}
      <div className="grid gap-4 sm:grid-cols-2">
        <AgentFields agent={agent} choices={choices} />
        <Field
          key={agent.waitSeconds}
          label="Wait, in seconds"
          name="waitSeconds"
          hint="How long a held call waits for a person before the agent hears “pending”."
        >
          <Input
            type="number"
            min={0}
            max={LONGEST_WAIT_SECONDS}
            defaultValue={agent.waitSeconds}
            disabled={agent.managed}
            required
          />
        </Field>
      </div>
      <Field
        key={agent.mayRequest.join()}
        label="May request"
        name="mayRequest"
        hint="Tools or wildcards, separated by spaces. When the agent clearly asks for one, it gets it for a limited time and nobody is asked."
      >
        <Input
          defaultValue={agent.mayRequest.join(" ")}
          placeholder="docs__read crm__list_*"
          disabled={agent.managed}
          autoComplete="off"
          autoCapitalize="none"
          spellCheck={false}
          className="font-mono"
        />
      </Field>
      <FormActions>
        <SubmitButton>Save</SubmitButton>
      </FormActions>
    </Form>
  );
}

function Facts({ agent }: { agent: AgentView }) {
  return (
    <DescriptionList>
      <Description term="Name">{agent.name}</Description>
      <Description term="Owner">{agent.owner?.name ?? "Nobody"}</Description>
      <Description term="Team">{agent.team?.name ?? "No team"}</Description>
      <Description term="Wait">{agent.waitSeconds} s</Description>
      <Description term="May request">{agent.mayRequest.join(", ") || "Nothing without asking"}</Description>
    </DescriptionList>
  );
}
