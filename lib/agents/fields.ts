import { z } from "zod";
import { rowId } from "@/lib/auth/user-fields";

export const byId = z.strictObject({ id: rowId });

/** Names of agents, teams and rules go into records, commands and files, so they are kept plain. */
export const nameSchema = z
  .string()
  .trim()
  .normalize()
  .min(1, "is required")
  .max(64, "may have at most 64 characters")
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]*$/u, "may hold only letters, digits, spaces, dots, - and _");
