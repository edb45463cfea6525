import { z } from "zod";
import { clientSettingsSchema } from "./client/settings";
import { filesSettingsSchema } from "./files/settings";
import { httpSettingsSchema } from "./http/settings";
import { mcpSettingsSchema } from "./mcp/settings";
import { mysqlSettingsSchema } from "./mysql/settings";
import { openapiSettingsSchema } from "./openapi/settings";
import { postgresSettingsSchema } from "./postgres/settings";

/** How to reach a source. Browser code may import this file; `kinds.ts` is for the server alone. */
export const sourceSettingsSchema = z.discriminatedUnion("kind", [
  mcpSettingsSchema,
  filesSettingsSchema,
  openapiSettingsSchema,
  httpSettingsSchema,
  postgresSettingsSchema,
  mysqlSettingsSchema,
  clientSettingsSchema,
]);

export type SourceSettings = z.output<typeof sourceSettingsSchema>;

/** The part of a source's settings that may be shown again. It never holds what could be a credential. */
export interface SettingsSummary {
  kind: SourceSettings["kind"];
  transport: string;
  /** A program's name or a URL's origin. */
  target: string;
  envNames: string[];
  headerNames: string[];
}

/** For each kind, its settings that may be a path on this machine. In a file, they start from that file's folder. */
export const pathSettings: Partial<Record<SourceSettings["kind"], string[]>> = {
  files: ["root"],
  openapi: ["spec"],
};
