import { z } from "zod";
import type { Syntax } from "@/lib/facts/sql/tokens";
import type { SettingsSummary } from "../settings";
import { parseAddress, type UrlForm } from "./address";
import { numberPlaceholders } from "./placeholders";

export const SQL_DEFAULTS = { maxRows: 5000, timeoutSeconds: 30, maxConnections: 10 };

export const PARAMETER_TYPES = ["string", "integer", "number", "boolean"] as const;

const BUILT_IN_TOOLS = ["query", "execute", "describe"];

const name = z.string().regex(/^[A-Za-z]\w{0,63}$/, "must be a letter, then letters, digits or _");

const parameter = z.strictObject({
  type: z.enum(PARAMETER_TYPES),
  description: z.string().optional(),
  /** Bound as NULL when a call leaves it out. */
  optional: z.boolean().optional(),
});

const namedQuery = z.strictObject({
  sql: z.string().trim().min(1, "is required"),
  description: z.string().optional(),
  /** `id: integer` is short for `id: { type: integer }`. */
  parameters: z
    .record(
      name,
      z.preprocess((value) => (typeof value === "string" ? { type: value } : value), parameter),
    )
    .optional(),
  /** Unset: `read`, which the database then enforces. */
  effect: z.enum(["read", "write", "destructive"]).optional(),
});

export type NamedQuery = z.output<typeof namedQuery>;

export interface SqlSettings {
  kind: "postgres" | "mysql";
  url: string;
  /** Leaves out `execute`. */
  readOnly?: boolean;
  maxRows?: number;
  timeoutSeconds?: number;
  maxConnections?: number;
  queries?: Record<string, NamedQuery>;
}

export function sqlSettingsSchema<Kind extends SqlSettings["kind"]>(
  kind: Kind,
  form: UrlForm,
  syntax: Syntax,
) {
  return z
    .strictObject({
      kind: z.literal(kind),
      url: z.string("must be a database URL").superRefine((url, context) => {
        try {
          parseAddress(url, form);
        } catch (error) {
          context.addIssue((error as Error).message);
        }
      }),
      readOnly: z.boolean().optional(),
      maxRows: z.int().min(1).max(1_000_000).optional(),
      timeoutSeconds: z.number().min(0.1).max(86_400).optional(),
      maxConnections: z.int().min(1).max(100).optional(),
      queries: z.record(name, namedQuery).optional(),
    })
    .superRefine(({ queries = {}, readOnly }, context) => {
      for (const [name, query] of Object.entries(queries)) {
        const refuse = (message: string, ...path: string[]) =>
          context.addIssue({ code: "custom", path: ["queries", name, ...path], message });
        const declared = Object.keys(query.parameters ?? {});
        const used = new Set(numberPlaceholders(query.sql, syntax, String).names);

        if (BUILT_IN_TOOLS.includes(name)) refuse("is the name of a built-in tool");
        if (readOnly && (query.effect ?? "read") !== "read")
          refuse("must be read on a readOnly source", "effect");
        for (const each of used) {
          if (!declared.includes(each)) refuse(`uses :${each}, which is not among its parameters`, "sql");
        }
        for (const each of declared) {
          if (!used.has(each)) refuse(`is not used: write :${each} in the SQL`, "parameters", each);
        }
      }
    });
}

export function describeSql({ kind, url }: SqlSettings, form: UrlForm): SettingsSummary {
  const { host, port, database } = parseAddress(url, form);
  const server = host.startsWith("/") ? "(socket)" : `${host.includes(":") ? `[${host}]` : host}:${port}`;
  return {
    kind,
    transport: "sql",
    target: `${server}/${database}`,
    envNames: [],
    headerNames: [],
  };
}

export function sqlCredentials({ url }: SqlSettings, form: UrlForm): string[] {
  const { password, user, database } = parseAddress(url, form);
  // A password such as `postgres` that only repeats a public name is no secret, and is a common word in results.
  return ["", user, database].includes(password) ? [] : [password];
}
