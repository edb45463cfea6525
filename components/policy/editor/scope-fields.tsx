import { useMemo } from "react";
import { Field } from "@/components/ui/field";
import { Segments } from "@/components/ui/segments";
import { TagInput } from "@/components/ui/tag-input";
import { withSubject } from "@/lib/policy/builder/draft";
import type { ScopeNames } from "@/lib/policy/unknown-names";
import type { Editing } from "./editing";

const subjects: { value: "tools" | "models"; label: string }[] = [
  { value: "tools", label: "Tool calls" },
  { value: "models", label: "Model calls" },
];

export function ScopeFields({ editing, names }: { editing: Editing; names: ScopeNames }) {
  const { draft, update, faultAt } = editing;
  const patterns = useMemo(() => {
    const withWildcards = names.tools.flatMap((name) => [`${name.split("__")[0]}__*`, name]);
    return ["*", ...new Set(withWildcards)];
  }, [names.tools]);

  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <div className="sm:col-span-2">
        <Segments
          label="What the rule is about"
          value={draft.models ? "models" : "tools"}
          options={subjects}
          onChange={(subject) => update(withSubject(draft, subject))}
        />
      </div>
      {draft.models ? (
        <Field
          label="Models"
          error={faultAt("models")}
          hint={draft.models.includes("*") && "* stands for every model."}
          className="sm:col-span-2"
        >
          <TagInput
            values={draft.models}
            onChange={(models) => update({ models })}
            choices={["*", ...names.providers.map((name) => `${name}/*`)]}
            placeholder="Choose a provider, or type a model such as main/large"
          />
        </Field>
      ) : (
        <Field
          label="Tools"
          error={faultAt("tools")}
          hint={draft.tools.includes("*") && "* stands for every tool."}
          className="sm:col-span-2"
        >
          <TagInput
            values={draft.tools}
            onChange={(tools) => update({ tools })}
            choices={patterns}
            noteFor={describePattern}
            placeholder="Choose tools, or type a pattern such as shop__list*"
          />
        </Field>
      )}
      {(["agents", "teams"] as const).map((field) => (
        <Field key={field} label={field === "agents" ? "Agents" : "Teams"} error={faultAt(field)}>
          <TagInput
            values={draft[field]}
            onChange={(values) => update({ [field]: values })}
            choices={names[field]}
            placeholder={draft.agents.length + draft.teams.length === 0 ? "All" : "Add more"}
          />
        </Field>
      ))}
    </div>
  );
}

function describePattern(pattern: string): string | undefined {
  if (pattern === "*") return "Every tool";
  return pattern.endsWith("*") ? "The whole source" : undefined;
}
