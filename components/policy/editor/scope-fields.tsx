import { useMemo } from "react";
import { Field } from "@/components/ui/field";
import { TagInput } from "@/components/ui/tag-input";
import type { ScopeNames } from "@/lib/policy/unknown-names";
import type { Editing } from "./editing";

export function ScopeFields({ editing, names }: { editing: Editing; names: ScopeNames }) {
  const { draft, update, faultAt } = editing;
  const patterns = useMemo(() => {
    const withWildcards = names.tools.flatMap((name) => [`${name.split("__")[0]}__*`, name]);
    return ["*", ...new Set(withWildcards)];
  }, [names.tools]);

  return (
    <div className="grid gap-3 sm:grid-cols-2">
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
