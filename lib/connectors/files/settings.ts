import { z } from "zod";
import type { SettingsSummary } from "../settings";

export const filesSettingsSchema = z.strictObject({
  kind: z.literal("files"),
  root: z
    .string("must be the path of a folder")
    .min(1, "is required")
    .refine((path) => !path.includes("\0"), "must not contain a NUL character"),
  /** Offers only list, read and search. */
  readOnly: z.boolean().optional(),
});

export type FilesSettings = z.output<typeof filesSettingsSchema>;

export function describeFiles({ root }: FilesSettings): SettingsSummary {
  return { kind: "files", transport: "folder", target: root, envNames: [], headerNames: [] };
}
