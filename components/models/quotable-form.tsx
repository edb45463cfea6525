"use client";

import { useState } from "react";
import { AddButton, Row } from "@/components/policy/editor/parts";
import { Field, Textarea } from "@/components/ui/field";
import { Section } from "@/components/ui/section";
import type { Quotable } from "@/lib/models/quotable";
import { type Saving, SettingsForm } from "./settings-form";

const isWritten = (text: unknown) => String(text).trim() !== "";

export function QuotableForm({ lists, ...saving }: Saving & { lists: Quotable }) {
  const [sections, setSections] = useState(lists.sections.map((text, key) => ({ key, text })));
  const toInput = (data: FormData) => ({
    sections: data.getAll("sections").filter(isWritten),
    contacts: String(data.get("contacts")).split("\n").filter(isWritten),
  });
  const addSection = () => setSections([...sections, { key: (sections.at(-1)?.key ?? 0) + 1, text: "" }]);

  return (
    <SettingsForm {...saving} toInput={toInput}>
      <Section
        title="Prompt sections"
        description="A reply is cut where it repeats the system prompt. Paste the passages that a model may repeat, such as a returns policy."
      >
        {sections.map(({ key, text }, position) => (
          <Row
            key={key}
            label={`Section ${position + 1}`}
            fault={undefined}
            onRemove={
              Boolean(saving.save) && (() => setSections(sections.filter((other) => other.key !== key)))
            }
          >
            <Textarea name="sections" aria-label={`Text of section ${position + 1}`} defaultValue={text} />
          </Row>
        ))}
        {saving.save && <AddButton onClick={addSection}>Add a section</AddButton>}
      </Section>
      <Section
        title="Company contacts"
        description="Your own phone numbers and addresses, which a reply may give to anyone."
      >
        <Field label="Contacts, one a line" name="contacts">
          <Textarea
            rows={5}
            defaultValue={lists.contacts.join("\n")}
            placeholder="help@example.com"
            spellCheck={false}
          />
        </Field>
      </Section>
    </SettingsForm>
  );
}
