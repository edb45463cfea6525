import { Field, Input, Select } from "@/components/ui/field";
import type { AgentChoices, AgentView, Named } from "@/lib/agents/agent-views";

/** The keys follow what is stored, so that saving cannot undo another admin's change unseen. */
export function AgentFields({ agent, choices }: { agent?: AgentView; choices: AgentChoices }) {
  return (
    <>
      <Field key={`name ${agent?.name}`} label="Name" name="name">
        <Input
          defaultValue={agent?.name}
          placeholder="support-bot"
          disabled={agent?.managed}
          autoComplete="off"
          autoCapitalize="none"
          required
        />
      </Field>
      <Field
        key={`owner ${agent?.owner?.id}`}
        label="Owner"
        name="ownerId"
        hint="Sees its calls, and may rotate its token."
      >
        <Choice none="Nobody" options={choices.owners} chosen={agent?.owner} />
      </Field>
      <Field
        key={`team ${agent?.team?.id}`}
        label="Team"
        name="teamId"
        hint="The agent also gets the team’s tools."
      >
        <Choice none="No team" options={choices.teams} chosen={agent?.team} disabled={agent?.managed} />
      </Field>
    </>
  );
}

function Choice(props: { none: string; options: Named[]; chosen?: Named | null; disabled?: boolean }) {
  return (
    <Select defaultValue={props.chosen?.id ?? ""} disabled={props.disabled}>
      {[{ id: "", name: props.none }, ...props.options].map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </Select>
  );
}

/** A disabled field is not in `data`, and so stays as it is. */
export function readAgentFields(data: FormData): object {
  const entries = [...data].map(([name, value]) => {
    if (name === "mayRequest") return [name, String(value).match(/[^\s,]+/g) ?? []];
    if (value === "") return [name, null];
    return [name, name === "waitSeconds" ? Number(value) : value];
  });
  return Object.fromEntries(entries);
}
