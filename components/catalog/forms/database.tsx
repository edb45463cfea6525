import { Checkbox } from "@/components/ui/field";
import { SQL_DEFAULTS, type SqlSettings } from "@/lib/connectors/sql/settings";
import { mysqlSyntax } from "@/lib/facts/sql/mysql/syntax";
import { postgresSyntax } from "@/lib/facts/sql/postgres/syntax";
import { TextSetting } from "./controls";
import { fromTypedQueries, NamedQueries, toTypedQueries } from "./named-queries";
import { type FieldsProps, formOfKind, KEPT_PLACEHOLDER } from "./source-form";
import { useTyped } from "./use-typed";

export const postgresForm = formOfKind("postgres", "PostgreSQL", (props) => (
  <DatabaseFields {...props} kind="postgres" />
));
export const mysqlForm = formOfKind("mysql", "MySQL", (props) => <DatabaseFields {...props} kind="mysql" />);

const DIALECTS = {
  postgres: { syntax: postgresSyntax, example: "postgres://user:password@host:5432/database" },
  mysql: { syntax: mysqlSyntax(), example: "mysql://user:password@host:3306/database" },
};

const LIMITS = [
  { key: "maxRows", label: "Most rows" },
  { key: "timeoutSeconds", label: "Time-out, in seconds" },
  { key: "maxConnections", label: "Connections" },
] as const;

function DatabaseFields({ kind, initial, stored, onChange }: FieldsProps & Pick<SqlSettings, "kind">) {
  const { syntax, example } = DIALECTS[kind];
  const [typed, edit] = useTyped(
    {
      url: "",
      readOnly: Boolean(initial?.readOnly),
      limits: Object.fromEntries(LIMITS.map(({ key }) => [key, String(initial?.[key] ?? "")])),
      queries: toTypedQueries(initial?.queries as SqlSettings["queries"]),
    },
    ({ url, readOnly, limits, queries }) =>
      onChange({
        kind,
        url: url.trim() || (stored ? null : undefined),
        readOnly: readOnly || undefined,
        ...Object.fromEntries(LIMITS.map(({ key }) => [key, limits[key] ? Number(limits[key]) : undefined])),
        queries: fromTypedQueries(queries, syntax),
      }),
  );

  return (
    <>
      <TextSetting
        label="Database URL"
        setting="url"
        hint="Stored encrypted, and never shown again. Use a role with rights on the needed tables only."
        placeholder={stored ? `${stored.target} … ${KEPT_PLACEHOLDER}` : example}
        required={!stored}
        value={typed.url}
        onChange={(url) => edit({ url })}
      />
      <Checkbox
        label="Read-only"
        hint="Offers describe and query, without execute."
        checked={typed.readOnly}
        onChange={(event) => edit({ readOnly: event.target.checked })}
      />
      <div className="grid gap-4 sm:grid-cols-3">
        {LIMITS.map(({ key, label }) => (
          <TextSetting
            key={key}
            label={label}
            setting={key}
            type="number"
            step={key === "timeoutSeconds" ? "any" : 1}
            placeholder={String(SQL_DEFAULTS[key])}
            value={typed.limits[key] ?? ""}
            onChange={(value) => edit({ limits: { ...typed.limits, [key]: value } })}
          />
        ))}
      </div>
      <NamedQueries queries={typed.queries} syntax={syntax} onChange={(queries) => edit({ queries })} />
    </>
  );
}
