"use client";

import type { Action } from "@/components/ui/action-result";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Field, Select } from "@/components/ui/field";
import { Form, FormActions, SubmitButton } from "@/components/ui/form";
import type { ToolReview } from "@/lib/catalog/tool-review-view";
import { contentLabels, effectLabels, Options, originLabels, zoneLabels } from "../labels";

const SETTINGS: {
  name: "effect" | "zone" | "content";
  label: string;
  labels: Record<string, { label: string }>;
}[] = [
  { name: "effect", label: "Effect", labels: effectLabels },
  { name: "zone", label: "Zone", labels: zoneLabels },
  { name: "content", label: "Content", labels: contentLabels },
];

type Settings = Omit<ToolReview, "definition" | "offeredDefinition" | "changes">;

/** Without `classify`, they are only shown. */
export function ToolSettings({ tool, classify }: { tool: Settings; classify: Action | undefined }) {
  const { suggestion, declared } = tool;
  const origin = originLabels[tool.effectFrom];
  if (!classify) {
    return (
      <DescriptionList>
        {SETTINGS.map(({ name, label, labels }) => (
          <Description key={name} term={label}>
            {labels[tool[name]]?.label} {name === "effect" && <span className="text-muted">({origin})</span>}
          </Description>
        ))}
      </DescriptionList>
    );
  }

  function toInput(data: FormData) {
    const settings = [...data].map(([name, value]) => [name, value || null]);
    return { sourceId: tool.sourceId, tools: [{ name: tool.ownName, ...Object.fromEntries(settings) }] };
  }

  const effectHint = suggestion
    ? `${origin}. Suggested: ${effectLabels[suggestion.effect].label}. ${suggestion.reason}.`
    : origin;
  return (
    <Form action={classify} toInput={toInput} success="Saved">
      {SETTINGS.map(({ name, label, labels }) => (
        <Field
          key={name}
          label={label}
          name={name}
          hint={declared[name] ? "Managed in the configuration file" : name === "effect" && effectHint}
        >
          <Select
            key={tool.chosen[name]}
            defaultValue={declared[name] ?? tool.chosen[name] ?? ""}
            disabled={declared[name] !== undefined}
          >
            <option value="">Default ({labels[tool.unchosen[name]]?.label})</option>
            <Options labels={labels} />
          </Select>
        </Field>
      ))}
      <FormActions>
        <SubmitButton variant="secondary">Save</SubmitButton>
      </FormActions>
    </Form>
  );
}
