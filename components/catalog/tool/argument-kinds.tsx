"use client";

import type { Action } from "@/components/ui/action-result";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Field, Select } from "@/components/ui/field";
import { Form, FormActions, SubmitButton } from "@/components/ui/form";
import { Card, Section } from "@/components/ui/section";
import { VisibleText } from "@/components/ui/visible-text";
import type { ToolReview } from "@/lib/catalog/tool-review-view";
import { Options } from "../labels";

const kindLabels = {
  sql: { label: "SQL, of any dialect" },
  postgres: { label: "SQL for PostgreSQL" },
  mysql: { label: "SQL for MySQL" },
  shell: { label: "Shell command" },
  url: { label: "URL" },
  path: { label: "File path" },
  recipient: { label: "Recipient" },
};

interface ArgumentKindsProps {
  tool: Pick<ToolReview, "sourceId" | "ownName" | "chosen" | "declared" | "unchosen" | "suggestedRecipients">;
  /** The arguments that may hold text. */
  names: string[];
  /** Without it, they are only shown. */
  classify: Action | undefined;
}

export function ArgumentKinds({ tool, names, classify }: ArgumentKindsProps) {
  const chosen = new Map(Object.entries(tool.chosen.arguments ?? {}));
  const given = new Map(Object.entries(tool.unchosen.argumentKinds));
  const inForce = new Map([...given, ...chosen, ...Object.entries(tool.declared.arguments ?? {})]);
  const listed = [...new Set([...names, ...inForce.keys()])];
  const isEditable = classify && !tool.declared.arguments;
  if (isEditable ? listed.length === 0 : inForce.size === 0) return null;

  function toInput(data: FormData) {
    const kinds = listed
      .map((name, position) => [name, data.get(`kind${position}`)])
      .filter(([, kind]) => kind);
    return { sourceId: tool.sourceId, tools: [{ name: tool.ownName, arguments: Object.fromEntries(kinds) }] };
  }

  return (
    <Section
      title="Kinds of argument"
      description={
        tool.declared.arguments
          ? "Managed in the configuration file."
          : "A marked argument is parsed, so that rules can test its facts. SQL and shell also set each call’s effect. A recipient may be sent their own record."
      }
    >
      <Card>
        {isEditable ? (
          <Form action={classify} toInput={toInput} success="Saved">
            {listed.map((name, position) => {
              const usual = given.get(name);
              return (
                <Field
                  key={name}
                  name={`kind${position}`}
                  hint={tool.suggestedRecipients.includes(name) ? "It looks like a recipient." : undefined}
                  label={<VisibleText text={name} className="wrap-anywhere font-mono text-xs" />}
                >
                  <Select key={chosen.get(name)} defaultValue={chosen.get(name) ?? ""}>
                    <option value="">{usual ? `Default (${kindLabels[usual].label})` : "Plain text"}</option>
                    <Options labels={kindLabels} />
                  </Select>
                </Field>
              );
            })}
            <FormActions>
              <SubmitButton variant="secondary">Mark arguments</SubmitButton>
            </FormActions>
          </Form>
        ) : (
          <DescriptionList>
            {[...inForce].map(([name, kind]) => (
              <Description key={name} term={<VisibleText text={name} />}>
                {kindLabels[kind].label}
              </Description>
            ))}
          </DescriptionList>
        )}
      </Card>
    </Section>
  );
}
