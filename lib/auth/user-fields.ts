import { z } from "zod";
import { roles } from "@/lib/core/actor";

/** A user's or a session's id, as far as it must be checked before it is looked up. */
export const rowId = z.string().regex(/^[\w-]{1,100}$/, "must be an id");

export const emailAddress = z
  .string()
  .trim()
  .toLowerCase()
  .max(254, "must have at most 254 characters")
  .regex(/^[^@\p{C}\p{Z}]+@[^@\p{C}\p{Z}]+$/u, "must be an email address");

export const personName = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .max(100, "must have at most 100 characters")
  .regex(/^[^\p{Cc}\p{Cs}\p{Bidi_Control}]*$/u, "must not contain control characters");

export const roleName = z.enum(roles);

export const groupName = z
  .string()
  .trim()
  .toLowerCase()
  .normalize()
  .regex(/^[\p{L}\p{M}\p{N}_-]{1,40}$/u, "each group is up to 40 letters, digits, hyphens or underscores");

export const groupNames = z
  .array(groupName)
  .max(50, "must be at most 50 groups")
  .transform((groups) => [...new Set(groups)].sort());
