import type { CatalogTool } from "@/lib/catalog/load";
import type { Facts } from "@/lib/facts/facts";
import { isSqlDialect } from "@/lib/facts/sql/dialects";
import { type Json, type JsonObject, memberOf, objectOr } from "@/lib/json/value";
import { isPlainName, quote } from "@/lib/policy/syntax";
import { type Gap, gapAround, type Kept } from "../kept";

const IDENTIFIER = /(?:^|[_-])(?:id|ids|key|number|no)$|[a-z](?:I[dD]|Key|Number)$/;
const DESTINATION =
  /^(?:to|b?cc|(?:channel|chat|room|conversation|recipient|destination|repo|repository|owner|project|bucket|topic|queue|host|url|webhook)s?(?:_?(?:id|name|key))?)$/i;
const LONGEST_VALUE = 80;
/** No other kind is suggested, since it may drop something or run what cannot be read. */
const PLAIN_KINDS = ["select", "insert", "update", "delete"];

/** Stands among an argument's values for its being left out. No CEL literal is empty. */
export const ABSENT = "";

/** What is known of one held call. */
export interface Sample extends Kept {
  facts: Facts;
  factGaps: Gap[];
}

/** Undefined if it is not known, and null if no clause on it would let the call through. */
export type Reading<Value> = Value | null | undefined;

interface Wording {
  cel: string;
  words: string;
}

/** Something by which a rule can be narrowed: a number, or values as CEL literals. */
export type Aspect = { isRequired?: boolean; isDestination?: boolean } & (
  | { kind: "number"; read(sample: Sample): Reading<number>; write(min: number, max: number): Wording }
  | { kind: "values"; read(sample: Sample): Reading<string[]>; write(allowed: string[]): Wording }
);

const listOf = (literals: string[]) => `[${literals.join(", ")}]`;
const either = (literals: string[]) => literals.map((literal) => literal || "absent").join(" or ");

/** Undefined if no clause could keep grave calls of this tool out, or name where its data goes when that is needed. */
export function aspectsOf(
  tool: CatalogTool,
  approved: Sample[],
  needsDestination: boolean,
): Aspect[] | undefined {
  const kinds = Object.values(tool.argumentKinds);
  const hasSql = kinds.some(isSqlDialect);
  // These sources find some calls grave only by a preview, which a call that is let through never gets.
  const previewsRows = tool.sourceKind === "postgres" || tool.sourceKind === "mysql";
  if (tool.sourceKind === "files" && tool.name === "delete") return undefined;
  if (kinds.includes("shell") || (previewsRows && !hasSql && tool.effect !== "read")) return undefined;

  const aspects = [
    ...(hasSql ? sqlAspects(previewsRows ? ["select", "insert"] : PLAIN_KINDS) : []),
    ...(kinds.includes("path") ? [folderAspect(approved)] : []),
    ...(kinds.includes("url") ? [hostAspect] : []),
  ];
  const schema = objectOr(tool.pinned?.definition.inputSchema);
  const properties = objectOr(schema.properties);
  const kindOf = (name: string) => memberOf(tool.argumentKinds, name);
  const usesOf = (name: string) => approved.filter(({ args }) => Object.hasOwn(args, name)).length;
  const names = [...new Set([...Object.keys(properties), ...Object.keys(tool.argumentKinds)])].filter(
    (name) => (kindOf(name) ?? "recipient") === "recipient",
  );
  const destinations = names
    .filter((name) => needsDestination && (kindOf(name) || DESTINATION.test(name)))
    .sort((a, b) => usesOf(b) - usesOf(a));

  for (const name of names) {
    const isDestination = destinations.includes(name);
    const isOptional = !(Array.isArray(schema.required) && schema.required.includes(name));
    const type = isPlainName(name) ? typeOf(objectOr(memberOf(properties, name))) : undefined;
    const isUsed = usesOf(name) > 0;

    if (isDestination && type !== "string") return undefined;
    if (type === "number" && isUsed && !IDENTIFIER.test(name)) aspects.push(numberAspect(name, isOptional));
    // A switch that nobody has approved, such as `force`, stays off.
    if (type === "boolean" || (type === "string" && (isUsed || isDestination))) {
      const mayBeAbsent = name !== destinations[0] || !isUsed;
      aspects.push({
        ...valueAspect(name, isOptional, mayBeAbsent),
        isDestination,
        isRequired: isDestination,
      });
    }
  }
  return aspects;
}

/** Only where the schema fixes it, so that no clause can fail on a value of another type. */
function typeOf({ type, enum: choices }: JsonObject): Json | undefined {
  if (Array.isArray(choices) && choices.every((choice) => typeof choice === "string")) return "string";
  return type === "integer" ? "number" : type;
}

function numberAspect(name: string, isOptional: boolean): Aspect {
  return {
    kind: "number",
    read(sample) {
      const value = memberOf(sample.args, name);
      if (gapAround(sample, name) || typeof value === "object") return undefined;
      return typeof value === "number" && Math.abs(value) < 1e15 ? value : null;
    },
    write: (min, max) => ({
      cel: `${isOptional ? `has(args.${name}) && ` : ""}args.${name} >= ${min} && args.${name} <= ${max}`,
      words: `${name} is from ${min} to ${max}`,
    }),
  };
}

function valueAspect(name: string, isOptional: boolean, mayBeAbsent: boolean): Aspect {
  return {
    kind: "values",
    read(sample) {
      const value = memberOf(sample.args, name);
      if (gapAround(sample, name)) return undefined;
      if (value === undefined) return mayBeAbsent ? [ABSENT] : null;
      if (typeof value === "boolean") return [String(value)];
      return typeof value === "string" && value.length <= LONGEST_VALUE ? [quote(value)] : null;
    },
    write(allowed) {
      const literals = allowed.filter((literal) => literal !== ABSENT);
      const words = `${name} is ${either(allowed)}`;
      const test = `args.${name} ${literals.length === 1 ? `== ${literals[0]}` : `in ${listOf(literals)}`}`;
      if (literals.length === 0) return { cel: `!has(args.${name})`, words };
      if (allowed.includes(ABSENT)) return { cel: `(!has(args.${name}) || ${test})`, words };
      return { cel: isOptional ? `has(args.${name}) && ${test}` : test, words };
    },
  };
}

/** A list of facts that must not be empty, and each of whose items must be allowed. */
function factAspect(
  group: keyof Facts,
  itemsOf: (facts: Facts) => (string | undefined)[],
  write: (allowed: string[]) => Wording,
): Aspect {
  return {
    kind: "values",
    isRequired: true,
    write,
    read({ facts, factGaps }) {
      if (factGaps.some(({ path }) => path[1] === group)) return undefined;
      const items = itemsOf(facts);
      return items.length > 0 && items.every(Boolean) ? (items as string[]).map(quote) : null;
    },
  };
}

const allAmong = (list: string, allowed: string[]) =>
  `size(${list}) > 0 && ${list}.all(each, each in ${listOf(allowed)})`;

function sqlAspects(kinds: string[]): Aspect[] {
  const isPlain = ({ sql }: Facts) =>
    sql.statements === 1 &&
    !sql.opaque &&
    !sql.changesEveryRow &&
    sql.unknownFunctions.length + sql.sideEffectFunctions.length === 0;
  const plain =
    "facts.sql.statements == 1 && !facts.sql.opaque && !facts.sql.changesEveryRow && " +
    "size(facts.sql.unknownFunctions) == 0 && size(facts.sql.sideEffectFunctions) == 0";
  return [
    factAspect(
      "sql",
      (facts) => facts.sql.kinds.map((kind) => (isPlain(facts) && kinds.includes(kind) ? kind : undefined)),
      (allowed) => ({
        cel: `${plain} && ${allAmong("facts.sql.kinds", allowed)}`,
        words: `it is one plain ${either(allowed)} statement that does not change every row`,
      }),
    ),
    factAspect(
      "sql",
      ({ sql }) => sql.tables,
      (allowed) => ({
        cel: allAmong("facts.sql.tables", allowed),
        words: `it names no table but ${either(allowed)}`,
      }),
    ),
  ];
}

const hostAspect: Aspect = {
  ...factAspect(
    "url",
    ({ url }) => url.hosts,
    (allowed) => ({ cel: allAmong("facts.url.hosts", allowed), words: `the host is ${either(allowed)}` }),
  ),
  isDestination: true,
};

/** The folders just below the one that all approved paths share, or that one itself. */
function folderAspect(approved: Sample[]): Aspect {
  const paths = approved.flatMap(({ facts }) => facts.path.paths);
  const foldersOf = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
  const shared = foldersOf(paths[0] ?? "").findLast((folder) =>
    paths.every((path) => path.startsWith(folder)),
  );
  const folderOf = (path: string) => {
    const named = foldersOf(path).filter((folder) => /[^./~]/.test(folder));
    return named.find((folder) => folder.length > (shared?.length ?? 0)) ?? named.at(-1);
  };
  return factAspect(
    "path",
    ({ path }) => path.paths.map((each) => (path.climbs ? undefined : folderOf(each))),
    (allowed) => ({
      cel: `size(facts.path.paths) > 0 && facts.path.paths.all(path, ${listOf(allowed)}.exists(folder, path.startsWith(folder)))`,
      words: `every path is under ${either(allowed)}`,
    }),
  );
}
