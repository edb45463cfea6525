import type { World } from "./world";

/** `owner` is the member who owns the world's agent, and `member` owns nothing. `run` is a run token of that agent. */
export const people = ["admin", "approver", "auditor", "owner", "member"] as const;
export const everyone = [...people, "agent", "run", "admin token", "nobody"] as const;

export type Principal = (typeof everyone)[number];

/** A valid request. */
export interface Attempt {
  /** The values of the route's dynamic segments. */
  params?: Record<string, string>;
  /** An action's input, or a route's body: JSON unless it is `URLSearchParams`. */
  input?: unknown;
  /** A `cookie` here is sent beside the principal's own. */
  headers?: Record<string, string>;
  /** Text that an allowed answer must hold, and that a refusal must not. */
  shows?: string;
  /** The status of an allowed answer, if it is not 200. */
  status?: number;
}

export interface Row {
  /** "GET /users/[id]" for a page or a route, and the exported name for a server action. */
  target: string;
  allowed: readonly Principal[];
  /**
   * Makes a request that `who` may make, afresh for each allowed principal. The first one is also
   * sent by everyone else beforehand, so their refusals can only be for lack of rights.
   */
  prepare?(world: World, who: Principal): Attempt | Promise<Attempt>;
  /** What sets it apart, when a target has several rows. */
  note?: string;
}
