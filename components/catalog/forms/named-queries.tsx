import { Plus, X } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Checkbox, Field, Input, Select, Textarea } from "@/components/ui/field";
import { numberPlaceholders } from "@/lib/connectors/sql/placeholders";
import { type NamedQuery, PARAMETER_TYPES } from "@/lib/connectors/sql/settings";
import type { Syntax } from "@/lib/facts/sql/tokens";
import { effectLabels, Options } from "../labels";
import { TextSetting } from "./controls";
import { verbatim } from "./source-form";

type Parameter = NonNullable<NamedQuery["parameters"]>[string];
type TypedQuery = NamedQuery & { key: number; name: string };

export function toTypedQueries(queries: Record<string, NamedQuery> = {}): TypedQuery[] {
  return Object.entries(queries).map(([name, query], key) => ({ ...query, key, name }));
}

export function fromTypedQueries(
  queries: TypedQuery[],
  syntax: Syntax,
): Record<string, NamedQuery> | undefined {
  const entries = queries.map(({ key: _, name, ...query }) => [
    name,
    { ...query, parameters: Object.fromEntries(parametersOf(query, syntax)) },
  ]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** The SQL says which parameters there are, so the two cannot disagree. */
function parametersOf({ sql, parameters = {} }: NamedQuery, syntax: Syntax): [string, Parameter][] {
  const known = new Map(Object.entries(parameters));
  const names = new Set(numberPlaceholders(sql, syntax, String).names);
  return [...names].map((name) => [name, known.get(name) ?? { type: "string" }]);
}

interface NamedQueriesProps {
  queries: TypedQuery[];
  syntax: Syntax;
  onChange(queries: TypedQuery[]): void;
}

export function NamedQueries({ queries, syntax, onChange }: NamedQueriesProps) {
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1.5 font-medium">Named queries</legend>
      {queries.map((query, index) => (
        <QueryFields
          key={query.key}
          title={`query ${index + 1}`}
          query={query}
          syntax={syntax}
          isRepeat={queries.find(({ name }) => name === query.name) !== query}
          edit={(change) =>
            onChange(queries.map((other) => (other === query ? { ...query, ...change } : other)))
          }
          remove={() => onChange(queries.filter((other) => other !== query))}
        />
      ))}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        <Button
          size="sm"
          onClick={() => onChange([...queries, { key: (queries.at(-1)?.key ?? 0) + 1, name: "", sql: "" }])}
        >
          <Plus aria-hidden />
          Add query
        </Button>
        <p className="text-muted text-xs">
          Each is a tool of its own, which can be granted without free SQL.
        </p>
      </div>
    </fieldset>
  );
}

interface QueryFieldsProps {
  title: string;
  query: TypedQuery;
  syntax: Syntax;
  isRepeat: boolean;
  edit(change: Partial<TypedQuery>): void;
  remove(): void;
}

function QueryFields({ title, query, syntax, isRepeat, edit, remove }: QueryFieldsProps) {
  const path = `queries.${query.name}`;
  return (
    <fieldset
      aria-label={title}
      className="relative flex min-w-0 flex-col gap-3 rounded-md border bg-subtle p-3"
    >
      <div className="grid gap-3 sm:grid-cols-[2fr_3fr_9rem]">
        <TextSetting
          label="Tool name"
          setting={path}
          ref={(input) => input?.setCustomValidity(isRepeat ? "This name is given twice." : "")}
          required
          pattern="[A-Za-z]\w*"
          title="A letter, then letters, digits or _"
          value={query.name}
          onChange={(name) => edit({ name })}
        />
        <TextSetting
          prose
          label="Description"
          value={query.description ?? ""}
          onChange={(description) => edit({ description: description || undefined })}
        />
        <Field label="Effect" name={`settings.${path}.effect`}>
          <Select
            value={query.effect ?? "read"}
            onChange={(event) => edit({ effect: event.target.value as NamedQuery["effect"] })}
          >
            <Options labels={effectLabels} />
          </Select>
        </Field>
      </div>
      <Field label="SQL" name={`settings.${path}.sql`} hint="Write :name for each parameter.">
        <Textarea
          {...verbatim}
          required
          placeholder="SELECT * FROM orders WHERE customer_id = :customer"
          value={query.sql}
          onChange={(event) => edit({ sql: event.target.value })}
        />
      </Field>
      {parametersOf(query, syntax).map(([name, parameter]) => (
        <ParameterFields
          key={name}
          name={name}
          parameter={parameter}
          edit={(change) =>
            edit({ parameters: { ...query.parameters, [name]: { ...parameter, ...change } } })
          }
        />
      ))}
      <Button
        variant="ghost"
        size="icon"
        className="absolute top-1 right-1"
        aria-label={`Remove ${title}`}
        onClick={remove}
      >
        <X aria-hidden />
      </Button>
    </fieldset>
  );
}

interface ParameterFieldsProps {
  name: string;
  parameter: Parameter;
  edit(change: Partial<Parameter>): void;
}

function ParameterFields({ name, parameter, edit }: ParameterFieldsProps) {
  return (
    <div className="grid grid-cols-2 items-center gap-2 sm:grid-cols-[8rem_7rem_1fr_auto]">
      <code className="truncate font-mono text-xs">:{name}</code>
      <Select
        aria-label={`Type of ${name}`}
        value={parameter.type}
        onChange={(event) => edit({ type: event.target.value as Parameter["type"] })}
      >
        {PARAMETER_TYPES.map((type) => (
          <option key={type}>{type}</option>
        ))}
      </Select>
      <Input
        aria-label={`Description of ${name}`}
        placeholder="Description"
        value={parameter.description ?? ""}
        onChange={(event) => edit({ description: event.target.value || undefined })}
      />
      <Checkbox
        label="Optional"
        aria-label={`Optional: ${name}`}
        checked={parameter.optional ?? false}
        onChange={(event) => edit({ optional: event.target.checked || undefined })}
      />
    </div>
  );
}
