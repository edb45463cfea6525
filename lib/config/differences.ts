import { defaultLimits } from "@/lib/core/limits";
import { canonicalJson } from "@/lib/json/canonical";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { compareMasking } from "./masking";
import type { Path } from "./mistakes";
import { redactorOf } from "./secrets/redact";
import type { Setup } from "./setup";

/** Any expression is shown whole. Of a document, only the start is. */
const LONGEST_VALUE = 5000;
const EXCERPT = 100;
const NOUNS = {
  sources: "source",
  teams: "team",
  agents: "agent",
  rules: "rule",
  notifications: "channel",
  providers: "provider",
  contracts: "contract",
} as const;

export interface Difference {
  sign: "+" | "-" | "~";
  subject: string;
  /** One line for each setting. They hold no secret. */
  details: string[];
}

/** A value of one of the two set-ups, if it has one there. */
interface Side {
  value: Json | undefined;
  path: Path;
  show(value: Json, path: Path): string;
}

export function compareSetups(before: Setup, after: Setup): Difference[] {
  const [showOld, showNew] = [showerOf(before), showerOf(after)];
  const differences: Difference[] = [];

  for (const section of Object.keys(NOUNS) as (keyof typeof NOUNS)[]) {
    const [old, current] = [membersOf(before, section, showOld), membersOf(after, section, showNew)];
    for (const name of new Set([...old.keys(), ...current.keys()])) {
      const subject = `${NOUNS[section]} ${name}`;
      const [from, to] = [old.get(name), current.get(name)];
      const details = to ? [...compare(from ?? { ...to, value: {} }, to, [])] : [];
      if (!from || !to || details.length > 0)
        differences.push({ sign: !to ? "-" : from ? "~" : "+", subject, details });
    }
  }

  const order = newOrderOfRules(before, after);
  if (order) differences.push({ sign: "~", subject: "order of rules", details: [order] });

  const masking = compareMasking(before.masking, after.masking);
  if (masking.length > 0) differences.push({ sign: "~", subject: "masking", details: masking });

  for (const [section, subject] of [
    ["sso", "single sign-on"],
    ["quotable", "quotable"],
  ] as const) {
    const sideOf = (setup: Setup, show: Side["show"]) => ({ value: setup[section], path: [section], show });
    const details = [...compare(sideOf(before, showOld), sideOf(after, showNew), [])];
    if (details.length > 0) differences.push({ sign: "~", subject, details });
  }

  const limitsOf = ({ limits }: Setup) => ({
    value: { ...defaultLimits, ...limits },
    path: ["limits"],
    show: showNew,
  });
  const details = [...compare(limitsOf(before), limitsOf(after), [])];
  return details.length > 0 ? [...differences, { sign: "~", subject: "limits", details }] : differences;
}

function membersOf(setup: Setup, section: keyof typeof NOUNS, show: Side["show"]): Map<string, Side> {
  const members: [name: string, key: PropertyKey, value: object][] =
    section === "rules"
      ? setup.rules.map(({ name, ...rule }, position) => [name, position, rule])
      : Object.entries(setup[section]).map(([name, value]) => [
          name,
          name,
          section === "contracts" ? asLatest(value) : value,
        ]);
  return new Map(
    members.map(([name, key, value]) => [name, { value: value as JsonObject, path: [section, key], show }]),
  );
}

/** Earlier versions never change, so their number says it all. */
function asLatest({ earlier = [], ...latest }: Setup["contracts"][string]): JsonObject {
  return { version: earlier.length + 1, ...latest };
}

function* compare(from: Side, to: Side, keys: string[]): Generator<string> {
  const [old, current] = [from.value, to.value];
  if (old !== undefined && current !== undefined && canonicalJson(old) === canonicalJson(current)) return;
  const label = keys.map((key) => (/^[\p{L}\p{N}_-]+$/u.test(key) ? key : JSON.stringify(key))).join(".");

  const isGrants = label === "tools" && (to.path[0] === "agents" || to.path[0] === "teams");
  const inner = [old, current].every((value) => value === undefined || isJsonObject(value))
    ? Object.keys({ ...(old as JsonObject), ...(current as JsonObject) })
    : [];

  if (isGrants) {
    const [had, has] = [new Set(old as string[]), new Set(current as string[])];
    for (const pattern of had) if (!has.has(pattern)) yield `- grant ${pattern}`;
    for (const pattern of has) if (!had.has(pattern)) yield `+ grant ${pattern}`;
  } else if (inner.length > 0) {
    for (const key of inner) yield* compare(within(from, key), within(to, key), [...keys, key]);
  } else if (old === undefined) yield `+ ${label}: ${to.show(current ?? null, to.path)}`;
  else if (current === undefined) yield `- ${label}: ${from.show(old, from.path)}`;
  else {
    const [was, is] = [from.show(old, from.path), to.show(current, to.path)];
    yield was === is ? `~ ${label}: ${is}, which changes` : `~ ${label}: ${was} → ${is}`;
  }
}

function within({ value, path, show }: Side, key: string): Side {
  return {
    value: isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined,
    path: [...path, key],
    show,
  };
}

/** Order matters to rules that change arguments. Undefined if those that stay keep their order, and new ones come last. */
function newOrderOfRules(before: Setup, after: Setup): string | undefined {
  const [old, current] = [before, after].map(({ rules }) => rules.map(({ name }) => name)) as [
    string[],
    string[],
  ];
  const staying = old.filter((name) => current.includes(name));
  return staying.every((name, position) => current[position] === name) ? undefined : current.join(", ");
}

function showerOf(setup: Setup): Side["show"] {
  const redact = redactorOf(setup);
  const toObjects = (value: unknown): unknown =>
    value instanceof Map
      ? Object.fromEntries([...value].map(([key, item]) => [key, toObjects(item)]))
      : Array.isArray(value)
        ? value.map(toObjects)
        : value;

  return (value, path) => {
    const redacted = redact(value, path, ({ pieces }) =>
      pieces.map((piece) => (typeof piece === "string" ? piece : "(hidden)")).join(""),
    );
    const text = stringifyJson(toObjects(redacted));
    return text.length > LONGEST_VALUE ? `${text.slice(0, EXCERPT)}… (${text.length} characters)` : text;
  };
}
