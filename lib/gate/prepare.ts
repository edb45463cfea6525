import { hasCodeArgument } from "@/lib/catalog/effect-varies";
import type { CatalogTool } from "@/lib/catalog/load";
import { hasPseudonym, type Restorations, restorePseudonyms } from "@/lib/flow/pseudonyms";
import type { ArgumentIssue } from "@/lib/schemas/compile";
import { recipientArgumentsOf } from "./check-flow";
import { type Examination, examine, isInternalRead, type ValidCall } from "./examine";
import type { Lookups } from "./lookups";
import type { Snapshot } from "./snapshot";
import type { Stopwatch } from "./stopwatch";

/** A call made ready to run, as far as its arguments allowed. */
export interface Preparation {
  issues: ArgumentIssue[];
  /** Both are undefined if the agent's arguments do not fit the schema. */
  call?: ValidCall;
  examination?: Examination;
  /** The pseudonyms that were replaced by their values. */
  restored?: Restorations;
  /** It would write a pseudonym that this run never received. */
  hasUnknownPseudonym?: boolean;
}

/** Restores pseudonyms, fills in and validates the arguments, and examines the result: the very call that would run. */
export function prepare(
  lookups: Lookups,
  snapshot: Snapshot,
  proposed: ValidCall,
  stopwatch: Stopwatch,
): Promise<Preparation> {
  const step = hasPseudonym(proposed.arguments) ? prepareWithPseudonyms : validateAndExamine;
  return step(lookups, snapshot, proposed, stopwatch);
}

async function prepareWithPseudonyms(
  lookups: Lookups,
  snapshot: Snapshot,
  proposed: ValidCall,
  stopwatch: Stopwatch,
): Promise<Preparation> {
  const { tool, run } = proposed;
  const memory = await lookups.recall(run.id);
  const valueBehind = (pseudonym: string) => memory.valueBehind(pseudonym, lookups.now());
  const named = [...recipientArgumentsOf(tool), ...snapshot.masking.restoresIn(tool.exposedName)];

  async function prepareAs(isLookup: boolean): Promise<Preparation> {
    const restoring = { valueBehind, argumentKinds: tool.argumentKinds, named, isLookup };
    const { arguments: args, restored } = restorePseudonyms(proposed.arguments, restoring);
    const preparation = await validateAndExamine(
      lookups,
      snapshot,
      { ...proposed, arguments: args },
      stopwatch,
    );
    return args === proposed.arguments ? preparation : { ...preparation, restored };
  }

  // Only its facts and the rules tell whether a call is a lookup.
  if (mayBeLookup(tool)) {
    const lookup = await prepareAs(true);
    if (!lookup.examination || isInternalRead(lookup.examination.tool)) return lookup;
  }
  const preparation = await prepareAs(false);
  const writes = preparation.examination !== undefined && preparation.examination.tool.effect !== "read";
  const hasUnknownPseudonym =
    writes && hasPseudonym(proposed.arguments, (pseudonym) => !valueBehind(pseudonym));
  return { ...preparation, hasUnknownPseudonym };
}

function mayBeLookup(tool: CatalogTool): boolean {
  return tool.zone === "internal" && (tool.effect === "read" || hasCodeArgument(tool));
}

async function validateAndExamine(
  lookups: Lookups,
  snapshot: Snapshot,
  proposed: ValidCall,
  stopwatch: Stopwatch,
): Promise<Preparation> {
  const { tool, run, schema } = proposed;
  const filled = tool.overlaid && (await tool.overlaid.prepare(proposed.arguments, run));
  const issues = filled?.issues ?? schema.validate(proposed.arguments);
  stopwatch.lap("schema", issues.length === 0 ? "valid" : "invalid");
  if (issues.length > 0) return { issues };

  const call = filled ? { ...proposed, schema: filled.schema, arguments: filled.arguments } : proposed;
  const examination = await examine(lookups, snapshot, call, stopwatch);
  return { issues: examination.issues, call, examination };
}
