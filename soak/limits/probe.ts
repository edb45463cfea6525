import type { Limits } from "@/lib/core/limits";
import type { Gate, Reply } from "./gate";
import type { Upstreams } from "./upstreams";

export interface Surroundings {
  gate: Gate;
  upstreams: Upstreams;
  /** Restarts the gate with one more source, and resolves with why that is down, if it is. */
  addSource(name: string, path: string): Promise<string | undefined>;
}

/** One way to reach a limit. */
export interface Probe {
  limit: keyof Limits;
  via: string;
  /** In place of a default that would take too long to reach. */
  setTo?: number;
  /** How far from the limit "just below" and "just above" are. By default, the limit itself and one more. */
  margin?: number;
  /** The amount is a number of requests, each of which may cost a little. */
  countsRequests?: true;
  /** What the refusal says, where that is not the limit's name. */
  says?: string;
  /** Resolves with the refusal, or with undefined if it worked. */
  attempt(surroundings: Surroundings, amount: number, limit: number): Promise<string | undefined>;
}

export function refusalUnless(sign: RegExp, { status, text }: Reply): string | undefined {
  return status < 300 && sign.test(text) ? undefined : `${status} ${text.slice(-600)}`;
}

export const DONE = /"status":"done"/;
export const COMPLETED = /"finish_reason":"stop"/;
export const COMPLETIONS = "/llm/main/v1/chat/completions";

export const completion = (content: string, rest: object = {}) => ({
  model: "mock",
  messages: [{ role: "user", content }],
  ...rest,
});
