import { CLAUDE_CODE } from "@/lib/catalog/coding/names";
import { effectVaries } from "@/lib/catalog/effect-varies";
import type { CatalogTool } from "@/lib/catalog/load";
import { isSqlDialect } from "@/lib/facts/sql/dialects";
import { denies } from "@/lib/flow/concerns";
import { type Read, readsOf } from "./reads";
import type { Rule } from "./rule";
import { spellPath } from "./syntax";
import type { ToolArgument } from "./tool-arguments";

export interface CoveredTool {
  tool: CatalogTool;
  arguments: ToolArgument[];
}

export interface RuleWarning {
  /** The part of the rule that it is about. */
  about: "scope" | "when" | "outcome";
  message: string;
}

const MOST_NAMED = 3;

/** What a valid rule would do that its author may not expect. */
export function warningsFor(rule: Omit<Rule, "name">, covered: CoveredTool[]): RuleWarning[] {
  if (covered.length === 0) return [];
  const changed = [...Object.keys({ ...rule.set, ...rule.clamp }), ...(rule.mask ?? [])];
  const about = (part: RuleWarning["about"], messages: (string | undefined)[]) =>
    [...new Set(messages)].flatMap((message) => (message ? { about: part, message } : []));
  return [
    ...about(
      "when",
      readsOf(rule).map((read) => warnOfRead(read, covered)),
    ),
    ...about("outcome", [
      warnOfRelease(rule, covered),
      warnOfZone(rule, covered),
      warnOfContent(rule, covered),
      warnOfOverrides(rule, covered),
      ...changed.map((name) => warnOfChange(name, covered)),
    ]),
  ];
}

function warnOfRelease(
  { verdict, budget, consult, replaces, hosts }: Omit<Rule, "name">,
  covered: CoveredTool[],
): string | undefined {
  const released = covered.filter(({ tool }) => tool.effect === "destructive" || effectVaries(tool));
  if (released.length === 0 || budget || hosts) return undefined;
  if (consult) {
    return `If the decision point answers with the verdict allow or warn, a destructive call to ${nameSome(released)} runs with no approval.`;
  }
  if (verdict !== "allow" && verdict !== "warn" && verdict !== "mask") return undefined;
  if (replaces) return `When it matches, what ${replaces.join(" and ")} would stop runs with no approval.`;
  return `This releases destructive calls from their hold: when it matches, ${nameSome(released)} will run with no approval.`;
}

function warnOfZone({ zone, when }: Omit<Rule, "name">, covered: CoveredTool[]): string | undefined {
  if (!zone) return undefined;
  if (covered.every(({ tool }) => tool.zone === zone)) return `These tools are ${zone} already.`;
  const opened = covered.filter(({ tool }) => zone === "internal" && tool.zone !== "internal");
  if (opened.length > 0 && !when) {
    return `With no condition, every call to ${nameSome(opened)} counts as internal, and may carry secrets and personal data.`;
  }
  const exposed = covered.filter(({ tool }) => tool.zone !== "external" && tool.effect === "read");
  return zone === "external" && exposed.length > 0
    ? `External results are not confidential: what a matching call reads from ${nameSome(exposed)} may be sent anywhere.`
    : undefined;
}

function warnOfContent({ content }: Omit<Rule, "name">, covered: CoveredTool[]): string | undefined {
  const unmasked = covered.filter(({ tool }) => tool.content === "records");
  if (!content || content === "records" || unmasked.length === 0) return undefined;
  const leaves = content === "public" ? ", and may be sent anywhere" : "";
  return `When it matches, personal data from ${nameSome(unmasked)} reaches the agent unmasked${leaves}.`;
}

function warnOfOverrides(
  { verdict, overrides = [] }: Omit<Rule, "name">,
  covered: CoveredTool[],
): string | undefined {
  const refusals = overrides.filter(denies);
  if (refusals.length === 0 || verdict === "hold") return undefined;
  return `This lifts a refusal (${refusals.join(", ")}): when it matches, ${nameSome(covered)} will run with no approval. The verdict hold would ask a person.`;
}

function warnOfRead(
  { path, guarded }: Pick<Read, "path" | "guarded">,
  covered: CoveredTool[],
): string | undefined {
  const [variable, member, ...below] = path;
  if (member === undefined) return undefined;
  if (variable === "args") return warnOfArgument({ path, guarded }, covered);

  if (variable === "facts" && !covered.some(({ tool }) => hasFacts(tool, member))) {
    if (member === "coding") return `Only the tools of ${CLAUDE_CODE} have facts.coding.`;
    return `None of these tools has an argument marked as ${member}, so facts.${member} is always empty. Mark one on the tool’s page in the catalog.`;
  }
  const isOptional = variable === "run" && (member === "subject" || below.length > 0);
  return isOptional && !guarded
    ? `A call whose run has no ${member === "subject" ? "subject" : `claim ${below.join(".")}`} is denied. An agent’s own token has none.`
    : undefined;
}

function hasFacts({ argumentKinds, sourceName }: CatalogTool, group: string): boolean {
  if (group === "coding") return sourceName === CLAUDE_CODE;
  return Object.values(argumentKinds).some((kind) => (isSqlDialect(kind) ? "sql" : kind) === group);
}

function warnOfArgument(
  { path, guarded }: Pick<Read, "path" | "guarded">,
  covered: CoveredTool[],
): string | undefined {
  const name = spellPath(path);
  const wanted = JSON.stringify(path.slice(1));
  const find = (tool: CoveredTool) =>
    tool.arguments.find((argument) => JSON.stringify(argument.path) === wanted);
  const lacking = covered.filter((tool) => !find(tool));
  if (guarded) return lacking.length === covered.length ? `None of these tools declares ${name}.` : undefined;

  const omitting = covered.filter((tool) => find(tool)?.required === false);
  const causes = [
    lacking.length > 0 && `is not an argument of ${nameSome(lacking)}`,
    omitting.length > 0 && `may be left out of ${nameSome(omitting)}`,
  ].filter(Boolean);
  return causes.length > 0 ? `${name} ${causes.join(", and ")}. A call without it is denied.` : undefined;
}

function warnOfChange(name: string, covered: CoveredTool[]): string | undefined {
  const isDeclared = covered.some((tool) =>
    tool.arguments.some(
      ({ path, type }) =>
        path.join(".") === name || (type === "list" && name.startsWith(`${path.join(".")}.`)),
    ),
  );
  return isDeclared ? undefined : `None of these tools declares the argument ${name}.`;
}

function nameSome(tools: CoveredTool[]): string {
  const names = tools.slice(0, MOST_NAMED).map(({ tool }) => tool.exposedName);
  const others = tools.length - names.length;
  return new Intl.ListFormat("en-GB").format(others > 0 ? [...names, `${others} more`] : names);
}
