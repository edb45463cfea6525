import { isJsonObject, type Json, memberOf } from "@/lib/json/value";
import { type ArgumentIssue, Evaluation } from "./evaluation";
import { buildGraph } from "./graph";
import { Outline } from "./outline";
import { appendStep, stepsOf } from "./pointer";

/** An issue in the schema's own words. Nothing in it comes from the value. */
export interface DeclaredIssue {
  /** A JSON Pointer in which `*` stands for any item, or for a key that the schema does not name. */
  path: string;
  /** The keyword that failed. */
  rule: string;
  /** What the schema gives for that keyword there, in each branch that has it. */
  allowed: Json[];
}

/** Keywords whose value says what is allowed, and is no schema itself. */
const STATING = new Set(
  `type enum const format pattern multipleOf minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength
   minItems maxItems minProperties maxProperties`.split(/\s+/),
);

/** For a schema that compiles. It is read again only when a value first fails. */
export function issueDeclarer(schema: Json): (issue: ArgumentIssue, value: Json) => DeclaredIssue {
  let root: Outline | undefined;

  return (issue, value) => {
    root ??= new Outline([buildGraph(schema, { formats: false })]);
    const evaluation = new Evaluation();
    let outline = root;
    let within: Json | undefined = value;
    let path = "";
    for (const step of stepsOf(issue.path)) {
      const isItem = Array.isArray(within);
      path = appendStep(path, !isItem && outline.names.has(step) ? step : "*");
      outline = outline.child(isItem ? Number(step) : step, evaluation);
      within = stepInto(within, step);
    }

    const { rule } = issue;
    const allowed = outline.nodes
      .filter(({ pointer }) => STATING.has(rule) && pointer.startsWith("#"))
      .map(({ pointer }) => [...stepsOf(pointer), rule].reduce(stepInto, schema))
      .filter((given) => given !== undefined);
    return { path, rule, allowed };
  };
}

function stepInto(value: Json | undefined, step: string): Json | undefined {
  if (Array.isArray(value)) return value[Number(step)];
  return isJsonObject(value) ? memberOf(value, step) : undefined;
}
