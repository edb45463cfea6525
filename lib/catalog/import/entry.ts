import { z } from "zod";
import type { McpSettings } from "@/lib/connectors/mcp/settings";
import { splitCommandLine } from "./command-line";

const text = z.union([z.string(), z.bigint(), z.number(), z.boolean()], "must be text").transform(String);
const list = z.array(text, "must be a list").nullish();
const map = z.record(z.string(), text.nullable(), "must be a map of names to values").nullish();

/** Every client's spelling of a server, side by side. */
const entrySchema = z.looseObject({
  command: z
    .union(
      [z.string(), z.array(text), z.looseObject({ path: z.string(), args: list, env: map })],
      "must be text",
    )
    .nullish(),
  args: list,
  env: map,
  environment: map,
  env_vars: list,
  cwd: text.nullish(),
  url: text.nullish(),
  serverUrl: text.nullish(),
  httpUrl: text.nullish(),
  headers: map,
  http_headers: map,
  env_http_headers: map,
  bearer_token_env_var: text.nullish(),
});

type Entry = z.output<typeof entrySchema>;

export const ADDRESS_KEYS = ["command", "url", "serverUrl", "httpUrl"];

const LEFT_BEHIND: [keys: RegExp, note: string][] = [
  [/^envFile$/, "Its envFile is not read. Add those variables here."],
  [
    /^((en|dis)abled_?tools|(in|ex)cludeTools)$/i,
    "Its list of tools is not carried over. Grants decide what agents may call.",
  ],
  [
    /^(oauth|auth|authProviderType|headersHelper)$/,
    "Its sign-in settings are not carried over. Choose OAuth under Authentication, or give a token as a header.",
  ],
];

export type EntryReading = { settings: McpSettings; notes: string[] } | { skipped: string };

/** Turns one server of a client's configuration into settings. Placeholders stay in them as they were written. */
export function readEntry(given: unknown): EntryReading {
  const { data: entry, error } = entrySchema.safeParse(given);
  if (!entry) {
    const [{ path = [], message = "" } = {}] = error.issues;
    return {
      skipped: path.length > 0 ? `Its ${String(path[0])} ${message}.` : "It is not a server's settings.",
    };
  }
  if (entry.disabled === true || entry.enabled === false) return { skipped: "It is disabled." };

  const url = entry.httpUrl || entry.serverUrl || entry.url;
  if (url && entry.command) return { skipped: "It has both a command and a URL." };
  if (!url && !entry.command) return { skipped: "It has neither a command nor a URL." };

  const keys = Object.keys(entry);
  return {
    settings: url ? remoteSettings(url, entry) : localSettings(entry),
    notes: LEFT_BEHIND.filter(([pattern]) => keys.some((key) => pattern.test(key))).map(([, note]) => note),
  };
}

function localSettings(entry: Entry): McpSettings {
  const { command, cwd } = entry;
  const nested = typeof command === "object" && !Array.isArray(command) ? command : undefined;
  const args = nested?.args ?? entry.args ?? [];
  const inherited = (entry.env_vars ?? []).map((name) => [name, fromEnvironment(name)]);
  const env = given({ ...Object.fromEntries(inherited), ...entry.environment, ...entry.env, ...nested?.env });

  const program =
    typeof command === "string" ? programWords(command.trim(), args) : [nested?.path ?? command].flat();
  return {
    kind: "mcp",
    command: [...program.map(String), ...args],
    ...(env && { env }),
    ...(cwd && { cwd }),
  };
}

/** Some clients take a whole line as the command. A path with spaces in it is still one word. */
function programWords(command: string, args: string[]): string[] {
  const mayBeLine = args.length === 0 && /^[\w.-]+\s/.test(command);
  return (mayBeLine && splitCommandLine(command).words) || [command];
}

function remoteSettings(url: string, entry: Entry): McpSettings {
  const token = entry.bearer_token_env_var;
  const inherited = Object.entries(entry.env_http_headers ?? {}).map(([header, name]) => [
    header,
    name && fromEnvironment(name),
  ]);
  const headers = given({
    ...(token && { Authorization: `Bearer ${fromEnvironment(token)}` }),
    ...Object.fromEntries(inherited),
    ...entry.http_headers,
    ...entry.headers,
  });
  const isSse = [entry.type, entry.transport].some((kind) => String(kind).toLowerCase() === "sse");
  return { kind: "mcp", url: url.trim(), ...(headers && { headers }), ...(isSse && { transport: "sse" }) };
}

function fromEnvironment(name: string): string {
  return `\${env:${name}}`;
}

/** Without the names that are set to null, and undefined if none is left. */
function given(values: Record<string, string | null>): Record<string, string> | undefined {
  const entries = Object.entries(values).filter((entry): entry is [string, string] => entry[1] !== null);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
