import { canonicalJson } from "@/lib/json/canonical";
import { isJsonObject, type Json } from "@/lib/json/value";
import { clip, TooCostlyError } from "./error";
import type { SchemaNode } from "./node";
import { appendStep, type Step } from "./pointer";

export type ArgumentIssue = {
  /** A JSON Pointer to the field. It can hold keys that the agent chose, but never a value. */
  path: string;
  /** The keyword that failed. */
  rule: string;
  /** A next step that reads on from the path, such as "is required". */
  advice: string;
};

/** Where a value stands in the arguments. */
export type Place = { parent: Place; step: Step } | "root";

/** Repeated checks of a scalar follow one another, so only the latest is kept. */
type Verdicts = { objects: Map<Json, boolean>; scalar: Json | undefined; scalarPasses: boolean };

const MAX_ISSUES = 5;

/** Repeats count too, so that explaining stops even when many branches find the same fault. */
const MAX_REPORTS = 25;

/** Steps of the slower pattern matcher that one validation may take. */
const PATTERN_STEPS = 20_000_000;

export function placeOf(parent: Place | undefined, step: Step): Place | undefined {
  return parent && { parent, step };
}

/** The working state of one validation. */
export class Evaluation {
  readonly issues: ArgumentIssue[] = [];
  /** Some value was put to a part of the schema that cannot be enforced, so no pass can be trusted. */
  reachedGap = false;
  private reports = 0;
  private patternSteps = 0;
  private verdicts?: Map<SchemaNode, Verdicts>;
  private identities?: Map<Json, string>;

  /** Whether the value passes. Given a place, also reports why it does not. */
  check(node: SchemaNode, value: Json, place?: Place): boolean {
    if (node.isShared ? this.checkOnce(node, value) : this.passesRules(node, value)) return true;
    if (place) {
      for (const rule of node.rules) if (this.wantsMore(place)) rule(value, this, place);
    }
    return false;
  }

  /** Remembers the verdict. This keeps nested composition linear where it would be exponential. */
  checkOnce(node: SchemaNode, value: Json): boolean {
    this.verdicts ??= new Map();
    let known = this.verdicts.get(node);
    if (!known) {
      known = { objects: new Map(), scalar: undefined, scalarPasses: false };
      this.verdicts.set(node, known);
    }
    if (typeof value !== "object") {
      if (known.scalar !== value) known.scalarPasses = this.passesRules(node, value);
      known.scalar = value;
      return known.scalarPasses;
    }
    const verdict = known.objects.get(value) ?? this.passesRules(node, value);
    known.objects.set(value, verdict);
    return verdict;
  }

  /** Whether a rule that has failed should go on to look for further issues. */
  wantsMore(place: Place | undefined): boolean {
    return place !== undefined && this.issues.length < MAX_ISSUES && this.reports < MAX_REPORTS;
  }

  /** Records an issue, if there is a place for it. Returns false, for the rule to return in turn. */
  report(place: Place | undefined, rule: string, advice: string): false {
    if (!place || !this.wantsMore(place)) return false;
    this.reports++;
    const path = pointerTo(place);
    const isRepeat = this.issues.some((issue) => issue.path === path && issue.advice === advice);
    if (!isRepeat) this.issues.push({ path, rule, advice });
    return false;
  }

  /** A short text that two values share exactly when they are equal. Each container is read only once. */
  identify(value: Json): string {
    if (typeof value === "number") return `n${value}`;
    if (typeof value === "string") return JSON.stringify(value);
    if (!Array.isArray(value) && !isJsonObject(value)) return `n${canonicalJson(value)}`;

    this.identities ??= new Map();
    const known = this.identities.get(value);
    if (known) return known;

    const content = Array.isArray(value)
      ? `[${value.map((item) => this.identify(item))}`
      : `{${Object.entries(value)
          .map(([key, member]) => JSON.stringify(key) + this.identify(member))
          .sort()}`;
    const identity = this.identities.get(content) ?? `#${this.identities.size}`;
    this.identities.set(content, identity).set(value, identity);
    return identity;
  }

  spendPatternSteps(steps: number): void {
    this.patternSteps += steps;
    if (this.patternSteps > PATTERN_STEPS) throw new TooCostlyError();
  }

  private passesRules(node: SchemaNode, value: Json): boolean {
    for (const rule of node.rules) if (!rule(value, this)) return false;
    return true;
  }
}

function pointerTo(place: Place): string {
  return place === "root" ? "" : appendStep(pointerTo(place.parent), clip(String(place.step)));
}
