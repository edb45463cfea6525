import { z } from "zod";
import { Content, Zone } from "@/lib/db/generated/enums";
import { SQL_DIALECTS } from "@/lib/facts/sql/dialects";

export const argumentKindsSchema = z.record(
  z.string(),
  z.enum([...SQL_DIALECTS, "shell", "url", "path", "recipient"]),
);

const toolNames = z.array(z.string()).default([]);
const texts = z.record(z.string(), z.string());

export const presetSchema = z.strictObject({
  title: z.string(),
  summary: z.string(),
  zone: z.enum(Zone),
  content: z.enum(Content),
  /** Package names, images and hosts by which a command or URL is recognised. */
  signs: z.array(z.string()),
  /** One common server, as a client's configuration would give it, with placeholders for the admin to fill in. */
  starter: z.union([
    z.strictObject({ command: z.array(z.string()), env: texts.optional() }),
    z.strictObject({ url: z.string(), headers: texts.optional() }),
  ]),
  effects: z.strictObject({
    read: toolNames,
    write: toolNames,
    /** Replace what a file holds: a `write` in code, which has a history, and otherwise `destructive`. */
    edit: toolNames,
    destructive: toolNames,
  }),
  tools: z
    .record(
      z.string(),
      z.strictObject({ zone: z.literal("external").optional(), arguments: argumentKindsSchema.optional() }),
    )
    .default({}),
});

export type Preset = z.output<typeof presetSchema>;
