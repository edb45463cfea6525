import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import { isSameJson } from "@/lib/json/canonical";
import type { Json } from "@/lib/json/value";
import { maskedView } from "../shown";
import { readUndecided } from "../undecided";
import { candidateOf, toolOf, whyNoStanding } from "./candidate";
import { allows, type Constraint } from "./constraints";
import { type StandingRequest, standingRequestSchema } from "./request";

const SAME: Constraint = { is: "equal" };
const ANY: Constraint = { is: "any" };

const IDENTIFIER = /(?:^|[_-])id$|[a-z]I[dD]$/;
const PROSE = /(?:^|_)(?:text|message|body|content|comment|note|reason|title|subject|description|summary)$/i;

/** A `standing` to start from, with a constraint for each argument. It holds no value that masking hides. */
export async function proposeStanding(context: Context, actor: Actor, id: string): Promise<StandingRequest> {
  const { db } = context;
  const approval = await readUndecided(context, db, actor, { id });
  const why = await whyNoStanding(context, db, actor.id, approval);
  if (why) throw new GatehouseError("FORBIDDEN", why);

  const call = await candidateOf(context, db, approval);
  const tool = toolOf(context, call);
  const shown = maskedView(context, call.restorations)(call.arguments);
  const constraints = Object.entries(call.arguments).map(([name, value]) => {
    const constraint = tool ? proposeConstraint(tool, name, value) : SAME;
    const isMasked = !isSameJson(shown[name], value);
    const quotesValue = constraint.is !== "any";
    return [name, allows(constraint, value) && !(isMasked && quotesValue) ? constraint : SAME];
  });
  return { ...standingRequestSchema.parse({}), constraints: Object.fromEntries(constraints) };
}

/** Leaves open which record and what wording, keeps amounts from growing, and fixes the rest. */
function proposeConstraint(
  { argumentKinds, zone }: { argumentKinds: Record<string, string>; zone: string },
  name: string,
  value: Json,
): Constraint {
  const kind = argumentKinds[name];
  if (kind === "path" && typeof value === "string") {
    const folder = value.slice(0, value.lastIndexOf("/") + 1);
    return /[^./]/.test(folder) ? { is: "path", prefix: folder } : SAME;
  }
  if (kind) return SAME;
  // Outside, an id is likely to say where the data goes.
  if (IDENTIFIER.test(name)) return zone === "internal" ? ANY : SAME;
  if (typeof value === "number") return { is: "range", min: Math.min(0, value), max: Math.max(0, value) };
  return typeof value === "string" && PROSE.test(name) ? ANY : SAME;
}
