import { isListed } from "@/lib/facts/coding/hosts";
import { WORKSPACE } from "@/lib/facts/coding/workspace";
import type { Facts } from "@/lib/facts/facts";
import type { Departure } from "@/lib/flow/assess";
import type { JsonObject } from "@/lib/json/value";

/**
 * A developer reads code all day, and quotes it in searches, commands and pull requests. So what a coding agent read
 * on its own machine counts only in the URL of a site that is not on the list, and opens no window.
 */
export function asCodingDeparture(departure: Departure, { url, coding }: Facts): Departure {
  const args = withoutWorkspace(departure.arguments);
  const isAsProposed = departure.proposedArguments === departure.arguments;
  return {
    ...departure,
    arguments: args,
    proposedArguments: isAsProposed ? args : withoutWorkspace(departure.proposedArguments),
    onlyFetches: !coding.uploads,
    ownTextCountsIn: url.hosts.every(isListed) ? {} : { url: args.url ?? null },
  };
}

/** It is said to the gate, and goes nowhere. */
function withoutWorkspace({ [WORKSPACE]: _, ...args }: JsonObject): JsonObject {
  return args;
}
