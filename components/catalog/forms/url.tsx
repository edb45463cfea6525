import { Field, Input, Select } from "@/components/ui/field";
import { fromTypedAuth, MCP_AUTH_TYPES, toTypedAccess } from "./access";
import { AuthFields } from "./auth-fields";
import { fromPairs, Pairs, toPairs } from "./pairs";
import { type FieldsProps, KEPT_PLACEHOLDER, type SourceForm, verbatim } from "./source-form";
import { useTyped } from "./use-typed";

export const urlForm: SourceForm = {
  id: "url",
  label: "URL",
  fitsDraft: (draft) => draft.kind === "mcp" && "url" in draft,
  fitsStored: ({ kind, transport }) => kind === "mcp" && transport !== "stdio",
  Fields: UrlFields,
};

function UrlFields({ initial, stored, onChange }: FieldsProps) {
  const blank = stored ? null : undefined;
  const [typed, edit] = useTyped(
    {
      url: String(initial?.url ?? ""),
      transport: String(initial?.transport ?? ""),
      headers: toPairs(initial?.headers, stored?.headerNames),
      access: toTypedAccess(initial, stored),
    },
    ({ url, transport, headers, access }) =>
      onChange({
        kind: "mcp",
        url: url.trim() || blank,
        transport: transport || blank,
        auth: fromTypedAuth(MCP_AUTH_TYPES, access, initial),
        headers: fromPairs(headers, stored?.headerNames),
      }),
  );

  return (
    <>
      <div className="grid gap-4 sm:grid-cols-[1fr_10rem]">
        <Field label="URL" name="settings.url">
          <Input
            {...verbatim}
            inputMode="url"
            required={!stored}
            placeholder={stored ? `${stored.target} … ${KEPT_PLACEHOLDER}` : "https://example.com/mcp"}
            value={typed.url}
            onChange={(event) => edit({ url: event.target.value })}
          />
        </Field>
        <Field label="Transport">
          <Select value={typed.transport} onChange={(event) => edit({ transport: event.target.value })}>
            <option value="">{stored ? "Unchanged" : "Automatic"}</option>
            <option value="http">Streamable HTTP</option>
            <option value="sse">Legacy SSE</option>
          </Select>
        </Field>
      </div>
      <AuthFields
        types={MCP_AUTH_TYPES}
        typed={typed.access}
        initial={initial}
        onChange={(change) => edit({ access: { ...typed.access, ...change } })}
      />
      <Pairs
        legend="Headers"
        noun="header"
        hint="Such as Authorization. Stored encrypted, and never shown again."
        pairs={typed.headers}
        storedNames={stored?.headerNames}
        onChange={(headers) => edit({ headers })}
      />
    </>
  );
}
