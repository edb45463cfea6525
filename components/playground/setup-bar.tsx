import { Field, Select } from "@/components/ui/field";
import { SuggestingInput } from "@/components/ui/suggesting-input";
import type { PlaygroundAgent } from "@/lib/playground/setup";
import type { Setup } from "./use-chat";

type Choice = Omit<Setup, "system">;

interface SetupBarProps {
  agents: PlaygroundAgent[];
  agent: PlaygroundAgent;
  choice: Choice;
  /** A chat's run is its agent's, and its history is in its provider's format. */
  isFixed: boolean;
  onChange(choice: Choice): void;
}

export function choiceFor({ id, providers }: PlaygroundAgent, preferred?: string): Choice {
  const provider = providers.find(({ name }) => name === preferred) ?? providers[0];
  return { agentId: id, provider: provider?.name ?? "", model: provider?.models[0] ?? "" };
}

export function SetupBar({ agents, agent, choice, isFixed, onChange }: SetupBarProps) {
  const fixed = { disabled: isFixed, title: isFixed ? "Start a new chat to change it" : undefined };
  const pickAgent = (id: string) =>
    onChange(choiceFor(agents.find((other) => other.id === id) ?? agent, choice.provider));
  return (
    <div className="grid grid-cols-2 gap-3 border-b p-3 sm:grid-cols-3 [&_label]:text-muted [&_label]:text-xs">
      <Field label="Agent" className="max-sm:col-span-2">
        <Select {...fixed} value={choice.agentId} onChange={({ target }) => pickAgent(target.value)}>
          {agents.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Provider">
        <Select
          {...fixed}
          value={choice.provider}
          onChange={({ target }) => onChange(choiceFor(agent, target.value))}
        >
          {agent.providers.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      </Field>
      <Field label="Model">
        <SuggestingInput
          value={choice.model}
          placeholder="The model’s name"
          suggestions={agent.providers.find(({ name }) => name === choice.provider)?.models ?? []}
          onChange={({ target }) => onChange({ ...choice, model: target.value })}
        />
      </Field>
    </div>
  );
}
