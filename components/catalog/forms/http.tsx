import { CodeEditor } from "@/components/ui/code-editor";
import { isJsonObject } from "@/lib/json/value";
import { readObject } from "../read-object";
import { fromTypedAccess, toTypedAccess } from "./access";
import { AccessFields } from "./access-fields";
import { ChoiceSetting, TextSetting } from "./controls";
import { type FieldsProps, formOfKind, KEPT_PLACEHOLDER } from "./source-form";
import { useTyped } from "./use-typed";

export const httpForm = formOfKind("http", "HTTP endpoint", HttpFields);

const METHODS = Object.fromEntries(
  ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"].map((name) => [name, name]),
);
const BODIES = { json: "JSON", form: "A form", multipart: "Multipart" };
const PLACES = {
  "": "Its usual place",
  query: "The query",
  header: "A header",
  cookie: "A cookie",
  body: "The body",
};
const EXAMPLE = '{ "properties": { "id": { "type": "integer" } }, "required": ["id"] }';

function HttpFields({ initial, stored, onChange }: FieldsProps) {
  const [typed, edit] = useTyped(
    {
      method: String(initial?.method ?? "GET"),
      url: "",
      name: String(initial?.name ?? ""),
      description: String(initial?.description ?? ""),
      schema: initial?.schema ? JSON.stringify(initial.schema, undefined, 2) : "",
      body: String(initial?.body ?? "json"),
      places: new Map<string, string>(Object.entries(initial?.in ?? {})),
      access: toTypedAccess(initial, stored),
    },
    ({ method, url, name, description, schema, body, places, access }) =>
      onChange({
        kind: "http",
        method,
        url: url.trim() || (stored ? null : undefined),
        name: name.trim() || undefined,
        description: description.trim() || undefined,
        schema: toSetting(schema),
        body,
        in: Object.fromEntries([...places].filter(([, place]) => place)),
        ...fromTypedAccess(access, initial, stored),
      }),
  );
  const { value: schema, fault } = readObject(typed.schema);
  const declared = Object.keys(isJsonObject(schema?.properties) ? schema.properties : {});

  return (
    <>
      <div className="grid gap-4 sm:grid-cols-[8rem_1fr]">
        <ChoiceSetting
          label="Method"
          options={METHODS}
          value={typed.method}
          onChange={(method) => edit({ method })}
        />
        <TextSetting
          label="URL"
          setting="url"
          hint="{name} in the path, or as a value in the query, stands for an argument."
          inputMode="url"
          placeholder={
            stored ? `${stored.target} … ${KEPT_PLACEHOLDER}` : "https://api.example.com/orders/{id}"
          }
          required={!stored}
          value={typed.url}
          onChange={(url) => edit({ url })}
        />
      </div>
      <div className="grid gap-4 sm:grid-cols-[1fr_2fr]">
        <TextSetting
          label="Tool name"
          setting="name"
          placeholder="call"
          value={typed.name}
          onChange={(name) => edit({ name })}
        />
        <TextSetting
          prose
          label="Description"
          placeholder="What a model should know of it"
          value={typed.description}
          onChange={(description) => edit({ description })}
        />
      </div>
      <CodeEditor
        label="Schema of the arguments"
        language="json"
        minLines={4}
        placeholder={EXAMPLE}
        hint="JSON Schema. Arguments go in the body of a POST, PUT or PATCH, and otherwise in the query."
        diagnostics={fault ? [{ message: fault }] : undefined}
        value={typed.schema}
        onChange={(text) => edit({ schema: text })}
      />
      <AccessFields
        access={typed.access}
        initial={initial}
        stored={stored}
        onChange={(access) => edit({ access })}
      >
        <div className="grid gap-4 sm:grid-cols-3">
          <ChoiceSetting
            label="Body"
            options={BODIES}
            value={typed.body}
            onChange={(body) => edit({ body })}
          />
          {[...new Set([...declared, ...typed.places.keys()])].map((argument) => (
            <ChoiceSetting
              key={argument}
              label={`Send ${argument} in`}
              options={PLACES}
              value={typed.places.get(argument) ?? ""}
              onChange={(place) => edit({ places: new Map(typed.places).set(argument, place) })}
            />
          ))}
        </div>
      </AccessFields>
    </>
  );
}

/** A text that is no object is sent as it is, to be refused. Long numbers travel as digits, which the connector reads. */
function toSetting(schema: string): unknown {
  if (!schema.trim()) return undefined;
  const { value } = readObject(schema);
  return value ? JSON.parse(JSON.stringify(value)) : schema;
}
