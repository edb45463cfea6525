import type { z } from "zod";
import { isExactNumber } from "@/lib/json/value";
import { GatehouseError } from "./errors";

/** Returns the parsed input, or refuses it by naming each field at fault. Values are never quoted. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: exactNumberCause });
  if (parsed.success) return parsed.data;

  const faults = parsed.error.issues
    .slice(0, 5)
    .map((issue) => (issue.path.length > 0 ? `${issue.path.join(".")}: ${issue.message}` : issue.message));
  throw new GatehouseError("INVALID_REQUEST", faults.join("; "));
}

/** Zod's own message would name the class that holds such a number. */
function exactNumberCause(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "invalid_type" || !isExactNumber(issue.input)) return undefined;
  return issue.expected === "number"
    ? "is too large, or has too many digits"
    : `Invalid input: expected ${issue.expected}, received number`;
}
