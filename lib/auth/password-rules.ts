import { z } from "zod";

export const SHORTEST_PASSWORD = 12;
export const LONGEST_PASSWORD = 256;

/** Length is what makes a password strong, so there is no rule about kinds of character. */
export const newPassword = z
  .string()
  .min(SHORTEST_PASSWORD, `must have at least ${SHORTEST_PASSWORD} characters`)
  .max(LONGEST_PASSWORD, `must have at most ${LONGEST_PASSWORD} characters`)
  .refine((password) => new Set(password).size >= 5, "must have at least 5 different characters");
