import type { JsonObject } from "@/lib/json/value";

/** The calls that belong together. An agent's own token has one run for life, whose id is the agent's. */
export interface Run {
  id: string;
  /** The end user that the agent's host application minted the run for. */
  subject?: string;
  claims?: JsonObject;
  expiresAt?: number;
  /** The person whose trials from the console it holds. No token carries such a run. */
  triedBy?: string;
  /** In an agent's own run, its owner when the call was made: the person whose accounts at sources it uses. */
  ownerId?: string;
}
