import { z } from "zod";
import { HEADER_NAME } from "../header-name";
import { mcpAuthSchema } from "../oauth/settings";
import type { SettingsSummary } from "../settings";

const RESERVED_HEADER =
  /^(connection|content-length|expect|keep-alive|transfer-encoding|upgrade|mcp-(session-id|method|name|param-.*))$/i;

const processText = z.string().refine((text) => !text.includes("\0"), "must not contain a NUL character");

/** YAML reads `8080` and `true` as a number and a boolean, but a program receives them as text. */
const scalarText = z
  .union([z.string(), z.int().transform(String), z.boolean().transform(String)], "must be text")
  .pipe(processText);

const command = z
  .array(scalarText, "must be a list: the program, then each of its arguments")
  .refine(([program]) => Boolean(program?.trim()), "must start with the program to run");

const env = z.record(z.string(), scalarText).superRefine((variables, context) => {
  for (const name of Object.keys(variables)) {
    if (name === "" || name.includes("=") || name.includes("\0")) {
      context.addIssue("a variable's name must not be empty or contain =");
    }
  }
});

export const headersSchema = z.record(z.string(), scalarText).superRefine((fields, context) => {
  for (const [name, value] of Object.entries(fields)) {
    const refuse = (message: string) => context.addIssue({ code: "custom", path: [name], message });
    if (!HEADER_NAME.test(name)) context.addIssue("a header's name must be one word, without a colon");
    else if (RESERVED_HEADER.test(name)) refuse("is set by Gatehouse");
    else if (/[^\t\x20-\x7e]/.test(value.trim())) refuse("must be one line of ASCII text");
  }
});

export const mcpSettingsSchema = z
  .strictObject({
    kind: z.literal("mcp"),
    command: command.optional(),
    env: env.optional(),
    cwd: processText.min(1).optional(),
    url: z.url({ protocol: /^https?$/, error: "must be an http:// or https:// URL" }).optional(),
    headers: headersSchema.optional(),
    auth: mcpAuthSchema.optional(),
    /** Unset: Streamable HTTP, or legacy SSE if the server turns that away. */
    transport: z.enum(["http", "sse"]).optional(),
  })
  .superRefine((settings, context) => {
    if (settings.command !== undefined && settings.url !== undefined) {
      return context.addIssue("give either command or url, not both");
    }
    if (settings.command === undefined && settings.url === undefined) {
      return context.addIssue("give command (a program to start) or url (a server to reach)");
    }
    const strays = settings.command ? (["headers", "auth", "transport"] as const) : (["env", "cwd"] as const);
    const message = `applies only to a source with a ${settings.command ? "url" : "command"}`;
    for (const key of strays) {
      if (settings[key] !== undefined) context.addIssue({ code: "custom", path: [key], message });
    }
  });

export type McpSettings = z.output<typeof mcpSettingsSchema>;

export function describeMcp(settings: McpSettings): SettingsSummary {
  return {
    kind: "mcp",
    transport: settings.url ? (settings.transport ?? "http") : "stdio",
    target: settings.url ? new URL(settings.url).origin : programName(settings.command?.[0] ?? ""),
    envNames: Object.keys(settings.env ?? {}),
    headerNames: Object.keys(settings.headers ?? {}),
  };
}

/** A whole command line pasted as the program may hold a credential, so only a plain path is named. */
export function programName(program: string): string {
  return /[\s=]|:\/\//.test(program) ? "(program)" : program.slice(program.lastIndexOf("/") + 1);
}
