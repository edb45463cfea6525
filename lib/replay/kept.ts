import { fileAccessOf } from "@/lib/catalog/coding/definition";
import type { CatalogTool } from "@/lib/catalog/load";
import { hasWithin } from "@/lib/catalog/overlay/overlay";
import { runsReadOnly } from "@/lib/connectors/sql/statement-tools";
import { WORKSPACE } from "@/lib/facts/coding/workspace";
import { type Facts, NO_FACTS } from "@/lib/facts/facts";
import { gatherFacts } from "@/lib/facts/gather";
import { isSqlDialect } from "@/lib/facts/sql/dialects";
import { hasPseudonym } from "@/lib/flow/pseudonyms";
import { OTHERS } from "@/lib/gate/summaries";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import { type Json, type JsonObject, objectOr, setMember } from "@/lib/json/value";
import type { Path } from "@/lib/policy/syntax";
import type { Doubt } from "./doubts";
import type { RecordedCall } from "./history";

/** Something that a rule could read, and that a trace does not tell. */
export interface Gap {
  path: Path;
  /** What is not known: its `value`, even its `presence`, or which `others` it has beside the members that were kept. */
  hides: "value" | "presence" | "others";
  doubt: Doubt;
}

/** What is known of a call's arguments. Whatever stands in a gap means nothing. */
export interface Kept {
  args: JsonObject;
  gaps: Gap[];
}

/** The arguments as the first rules saw them: with pseudonyms restored, and an overlay's values filled in. */
export function keptArguments(call: RecordedCall, tool: CatalogTool | undefined): Kept {
  const kept = asProposed(call);
  const fill = (name: string) => kept.gaps.push({ path: ["args", name], hides: "presence", doubt: "filled" });
  const { properties = {}, simplifyFor } = tool?.overlaid?.overlay ?? {};
  for (const [name, narrowing] of Object.entries(properties)) {
    if (hasWithin(narrowing, ({ fixed }) => fixed !== undefined)) fill(name);
  }

  const dropsNulls = simplifyFor?.includes("openai");
  if (!dropsNulls && !call.details.restored) return kept;
  for (const [name, value] of Object.entries(kept.args)) {
    if (hasPseudonym(value) || (dropsNulls && stringifyJson(value).includes("null"))) fill(name);
  }
  return kept;
}

function asProposed({ excerpt: open, details }: RecordedCall): Kept {
  const excerpt = open?.();
  const args = excerpt ? objectOr(parseStored<Json>(excerpt.text)) : {};
  const doubt = excerpt ? "masked" : "erased";
  const altered = excerpt ? (excerpt.altered ?? []) : [[]];

  const gaps = altered.flatMap((path): Gap | Gap[] => {
    if (path.length > 0) return { path: ["args", ...path], hides: "value", doubt };
    // The record itself names the declared arguments that were there.
    const { shape = { [OTHERS]: "" } } = details.arguments ?? {};
    if (OTHERS in shape) return { path: ["args"], hides: "others", doubt };
    const missing = Object.keys(shape).filter((name) => !Object.hasOwn(args, name));
    for (const name of missing) setMember(args, name, "");
    return missing.map((name) => ({ path: ["args", name], hides: "value", doubt }));
  });
  return { args, gaps };
}

/** The gap that an argument lies in, or that lies within it. `a.b` is `b` within `a`. */
export function gapAround({ args, gaps }: Kept, argument: string): Gap | undefined {
  const names = [argument, argument.split(".")[0] ?? ""];
  return gaps.find(({ path: [, name], hides }) =>
    hides === "others" ? !names.some((each) => Object.hasOwn(args, each)) : !name || names.includes(name),
  );
}

/** A masked statement is not parsed: its masks could change what it means. */
export async function keptFacts(kept: Kept, tool: CatalogTool): Promise<{ facts: Facts; gaps: Gap[] }> {
  const marked = Object.entries(tool.argumentKinds).filter(([, kind]) => kind !== "recipient");
  if (marked.length === 0) return { facts: NO_FACTS, gaps: [] };

  const gaps: Gap[] = [];
  const kinds: Record<string, string> = {};
  for (const [name, kind] of marked) {
    const doubt = gapAround(kept, name)?.doubt;
    if (doubt) gaps.push({ path: ["facts", isSqlDialect(kind) ? "sql" : kind], hides: "value", doubt });
    else kinds[name] = kind;
  }
  const readOnly = runsReadOnly(tool.sourceKind, tool.name);
  const access = fileAccessOf(tool);
  const doubt = access && (gaps[0] ?? gapAround(kept, WORKSPACE))?.doubt;
  if (doubt) gaps.push({ path: ["facts", "coding"], hides: "value", doubt });
  const { facts } = await gatherFacts({ arguments: kept.args, kinds, runsReadOnly: readOnly, access });
  return { facts, gaps };
}
