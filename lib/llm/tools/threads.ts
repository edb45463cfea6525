import type { Context } from "@/lib/context";
import type { JsonObject } from "@/lib/json/value";
import { readNotes, writeNotes } from "../notes";

/** The calls of the last reply in a history that the provider keeps. The next request has only their ids. */
export interface StoredCalls {
  /** Their tools, by call id. */
  names: Record<string, string>;
  /** Results for those that were withheld, without which the provider refuses to go on. */
  standIns: JsonObject[];
  /** The pseudonyms of what the user has typed in it. Only their own run's memory has the values. */
  typed?: string[];
}

export const NO_STORED_CALLS: StoredCalls = { names: {}, standIns: [] };

/** By agent, since a host may mint a new run for each turn. */
const subjectOf = (agentId: string, thread: string) => `thread ${agentId} ${thread}`;

export async function recallCalls(context: Context, agentId: string, thread: string): Promise<StoredCalls> {
  const [stored] = await readNotes<StoredCalls>(context, [subjectOf(agentId, thread)]);
  return stored ?? NO_STORED_CALLS;
}

export function noteCalls(
  context: Context,
  agentId: string,
  thread: string,
  calls: StoredCalls,
): Promise<void> {
  return writeNotes(context, new Map([[subjectOf(agentId, thread), calls]]));
}
