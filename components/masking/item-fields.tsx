"use client";

import { type ReactNode, useState } from "react";
import { Checkbox, Field, Input, Select, Textarea } from "@/components/ui/field";
import { TagInput } from "@/components/ui/tag-input";
import type { ItemList, Names } from "@/lib/masking/admin/views";
import type { MaskAction, MaskingSettings } from "@/lib/masking/settings";
import { actionLabels, labelOfType, typeLabels } from "./labels";

export type Item<List extends ItemList> = MaskingSettings[List][number];

interface ItemForm<List extends ItemList> {
  noun: string;
  Fields(props: { item?: Item<List>; names: Names }): ReactNode;
  read(data: FormData): object;
}

export const linesOf = (data: FormData, name: string) =>
  String(data.get(name))
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .filter(Boolean);

const tagsOf = (data: FormData, name: string) =>
  data.has(`${name}[]`) ? data.getAll(`${name}[]`) : undefined;

export const itemForms: { [List in ItemList]: ItemForm<List> } = {
  choices: {
    noun: "choice",
    Fields: ChoiceFields,
    read: (data) => ({
      ...Object.fromEntries(
        ["types", "sources", "tools", "fields", "agents"].map((name) => [name, tagsOf(data, name)]),
      ),
      holds: data.get("holds") || undefined,
      action: data.get("action"),
    }),
  },
  patterns: {
    noun: "pattern",
    Fields: PatternFields,
    read: (data) => ({
      name: data.get("name"),
      regex: data.get("regex"),
      secret: data.has("secret") || undefined,
    }),
  },
  dictionaries: {
    noun: "dictionary",
    Fields: DictionaryFields,
    read: (data) => ({ name: data.get("name"), words: [...new Set(linesOf(data, "words"))] }),
  },
  restoreIn: {
    noun: "restored argument",
    Fields: RestoreFields,
    read: (data) => ({ tools: tagsOf(data, "tools") ?? [], arguments: tagsOf(data, "arguments") ?? [] }),
  },
};

function ChoiceFields({ item, names }: { item?: Item<"choices">; names: Names }) {
  const [action, setAction] = useState<MaskAction>(item?.action ?? "partial");
  const types = [
    ...new Set([...Object.keys(typeLabels), ...names.customTypes, ...(item?.holds ? [item.holds] : [])]),
  ];
  return (
    <>
      <Field label="Action" name="action" hint={actionLabels[action].hint}>
        <Select value={action} onChange={({ target }) => setAction(target.value as MaskAction)}>
          {Object.entries(actionLabels).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      <Tags
        label="Types"
        name="types"
        initial={item?.types}
        choices={types}
        noteFor={labelOfType}
        placeholder="All personal data"
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <Tags
          label="Sources"
          name="sources"
          initial={item?.sources}
          choices={names.sources}
          placeholder="Every source"
        />
        <Tags
          label="Tools"
          name="tools"
          initial={item?.tools}
          choices={names.tools}
          placeholder="Every tool"
        />
        <Tags
          label="Agents"
          name="agents"
          initial={item?.agents}
          choices={names.agents}
          placeholder="Every agent"
        />
        <Tags label="Fields" name="fields" initial={item?.fields} placeholder="Every field" />
      </div>
      <Field
        label="The fields hold"
        name="holds"
        hint="For a field whose name and values do not give it away."
      >
        <Select defaultValue={item?.holds ?? ""}>
          <option value="">Whatever is found in them</option>
          {types
            .filter((type) => type !== "uninspected")
            .map((type) => (
              <option key={type} value={type}>
                {labelOfType(type)}
              </option>
            ))}
        </Select>
      </Field>
    </>
  );
}

function PatternFields({ item }: { item?: Item<"patterns"> }) {
  return (
    <>
      <NameField name={item?.name} example="employee-id" />
      <Field
        label="Regular expression"
        name="regex"
        hint="RE2 syntax: no look-around and no back-references."
      >
        <Input
          required
          defaultValue={item?.regex}
          placeholder="EMP-\d{6}"
          autoComplete="off"
          spellCheck={false}
          className="font-mono"
        />
      </Field>
      <Checkbox
        name="secret"
        defaultChecked={item?.secret}
        label="It is a secret"
        hint="Always fully hidden, in code too."
      />
    </>
  );
}

function DictionaryFields({ item }: { item?: Item<"dictionaries"> }) {
  return (
    <>
      <NameField name={item?.name} example="code-names" />
      <Field label="Words" name="words" hint="One word or phrase a line.">
        <Textarea
          required
          rows={8}
          defaultValue={item?.words.join("\n")}
          autoComplete="off"
          spellCheck={false}
        />
      </Field>
    </>
  );
}

function RestoreFields({ item, names }: { item?: Item<"restoreIn">; names: Names }) {
  return (
    <>
      <Tags label="Tools" name="tools" initial={item?.tools} choices={names.tools} placeholder="mail__send" />
      <Tags label="Arguments" name="arguments" initial={item?.arguments} placeholder="to" />
    </>
  );
}

function NameField({ name, example }: { name?: string; example: string }) {
  return (
    <Field label="Name" name="name" hint="Lower-case letters, digits, - and _.">
      <Input required defaultValue={name} placeholder={example} autoComplete="off" />
    </Field>
  );
}

interface TagsProps {
  label: string;
  name: string;
  initial?: string[];
  choices?: string[];
  noteFor?(choice: string): string;
  placeholder: string;
}

function Tags({ label, name, initial = [], ...input }: TagsProps) {
  const [values, setValues] = useState(initial);
  return (
    <Field label={label} name={name}>
      <TagInput {...input} values={values} onChange={setValues} />
      {values.map((value) => (
        <input key={value} type="hidden" name={`${name}[]`} value={value} />
      ))}
    </Field>
  );
}
