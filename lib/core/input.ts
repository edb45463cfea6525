import type { z } from "zod";
import { GatehouseError } from "./errors";

/** Returns the parsed input, or refuses it by naming each field at fault. Values are never quoted. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;

  const faults = parsed.error.issues
    .slice(0, 5)
    .map((issue) => (issue.path.length > 0 ? `${issue.path.join(".")}: ${issue.message}` : issue.message));
  throw new GatehouseError("INVALID_REQUEST", faults.join("; "));
}
