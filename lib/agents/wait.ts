import { z } from "zod";

/** Most clients give up on a call after 60 seconds. */
export const DEFAULT_WAIT_SECONDS = 45;
/** As long as an approval can live. */
export const LONGEST_WAIT_SECONDS = 30 * 86_400;

export const waitSecondsSchema = z
  .int("must be a whole number of seconds")
  .min(0, "must not be negative")
  .max(LONGEST_WAIT_SECONDS, "may be at most 30 days");
