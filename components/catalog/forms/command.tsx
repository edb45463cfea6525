import { Field, Input, Textarea } from "@/components/ui/field";
import { joinCommandLine, splitCommandLine } from "@/lib/catalog/import/command-line";
import { fromPairs, Pairs, toPairs } from "./pairs";
import { type FieldsProps, KEPT_PLACEHOLDER, type SourceForm, verbatim } from "./source-form";
import { useTyped } from "./use-typed";

export const commandForm: SourceForm = {
  id: "command",
  label: "Command",
  fitsDraft: (draft) => "command" in draft,
  fitsStored: ({ transport }) => transport === "stdio",
  Fields: CommandFields,
};

function CommandFields({ initial, stored, onChange }: FieldsProps) {
  const blank = stored ? null : undefined;
  const [typed, edit] = useTyped(
    {
      line: Array.isArray(initial?.command) ? joinCommandLine(initial.command) : "",
      cwd: String(initial?.cwd ?? ""),
      env: toPairs(initial?.env, stored?.envNames),
    },
    ({ line, cwd, env }) =>
      onChange({
        kind: "mcp",
        command: line.trim() ? splitCommandLine(line).words : blank,
        cwd: cwd.trim() || blank,
        env: fromPairs(env, stored?.envNames),
      }),
  );
  const { problem } = splitCommandLine(typed.line);

  return (
    <>
      <Field
        label="Command"
        name="settings.command"
        error={problem}
        hint="Starts an MCP server on Gatehouse’s machine. Quote as in a shell; no shell runs it, so ~ and * stay as they are."
      >
        <Textarea
          {...verbatim}
          ref={(input) => input?.setCustomValidity(problem ?? "")}
          rows={1}
          className={`${verbatim.className} field-sizing-content resize-none`}
          required={!stored}
          placeholder={
            stored ? `${stored.target} … ${KEPT_PLACEHOLDER}` : "npx -y @modelcontextprotocol/server-memory"
          }
          value={typed.line}
          onChange={(event) => edit({ line: event.target.value })}
        />
      </Field>
      <Pairs
        legend="Environment variables"
        noun="variable"
        hint="Stored encrypted, and never shown again."
        pairs={typed.env}
        storedNames={stored?.envNames}
        onChange={(env) => edit({ env })}
      />
      <Field label="Working folder" name="settings.cwd">
        <Input
          {...verbatim}
          placeholder={stored ? "Leave blank to keep it" : "Optional"}
          value={typed.cwd}
          onChange={(event) => edit({ cwd: event.target.value })}
        />
      </Field>
    </>
  );
}
