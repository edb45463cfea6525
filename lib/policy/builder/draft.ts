import { isJsonError, parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json } from "@/lib/json/value";
import { modelVerdicts, type Rule, type RuleMistake, type Verdict } from "../rule";
import { toolPatternsOf } from "../scope";
import { type Conditions, faultOf, writeConditions } from "./conditions";
import { changeOutcome, mayOverride } from "./outcome";
import { readConditions } from "./read-conditions";

export type RuleKind = "verdict" | "change" | "budget" | "consult" | "classify";

export interface Setting {
  name: string;
  as: "text" | "json" | "subject" | "expression";
  value: string;
}

export interface Bounds {
  name: string;
  min: string;
  max: string;
}

/** A rule as the editor's controls hold it. What belongs to another `kind` is kept, and not saved. */
export interface Draft {
  name: string;
  description: string;
  /** `*` stands for every tool, so that nobody covers them all by leaving this empty. */
  tools: string[];
  /** Set in a rule about model calls, which saves no `tools`. */
  models?: string[];
  agents: string[];
  teams: string[];
  /** Rows, or an expression. */
  when: Conditions | string;
  kind: RuleKind;
  verdict: Verdict | "";
  message: string;
  mask: string[];
  set: Setting[];
  clamp: Bounds[];
  budget: { limit: string; per: string; sum: string; by: string };
  consult: { url: string; token: string; timeoutMs: string };
  approvers?: Rule["approvers"];
  overrides?: Rule["overrides"];
  replaces?: Rule["replaces"];
  hosts?: string[];
  zone?: Rule["zone"];
  content?: Rule["content"];
  shadow: boolean;
}

const SUBJECT = "run.subject";

const verdictsFor: Record<RuleKind, Draft["verdict"][]> = {
  verdict: ["deny", "hold", "mask", "warn", "allow"],
  change: ["", "deny", "hold", "mask", "warn", "allow"],
  budget: ["deny", "hold", "warn"],
  consult: ["deny", "hold", "warn"],
  classify: [""],
};

export function toDraft(rule: Rule): Draft {
  const { when = "", set = {}, clamp = {}, budget, consult } = rule;
  const kind = kindOf(rule);
  return {
    name: rule.name,
    description: rule.description ?? "",
    tools: toolPatternsOf(rule),
    models: rule.models,
    agents: rule.agents ?? [],
    teams: rule.teams ?? [],
    when: readConditions(when) ?? when,
    kind,
    verdict: rule.verdict ?? (verdictsFor[kind].includes("") ? "" : "deny"),
    message: rule.message ?? "",
    mask: rule.mask ?? [],
    set: Object.entries(set).map(([name, value]) => ({ name, ...toSetting(value) })),
    clamp: Object.entries(clamp).map(([name, { min, max }]) => ({
      name,
      min: textOf(min),
      max: textOf(max),
    })),
    budget: {
      limit: textOf(budget?.limit),
      per: budget?.per ?? "24h",
      sum: budget?.sum ?? "",
      by: budget?.by ?? "",
    },
    consult: { url: consult?.url ?? "", token: "", timeoutMs: textOf(consult?.timeoutMs) },
    approvers: rule.approvers,
    overrides: rule.overrides,
    replaces: rule.replaces,
    hosts: rule.hosts,
    zone: rule.zone,
    content: rule.content,
    shadow: rule.shadow === true,
  };
}

export function kindOf({ budget, consult, set, clamp, zone, content }: Rule): RuleKind {
  if (zone || content) return "classify";
  if (budget) return "budget";
  if (consult) return "consult";
  return set || clamp ? "change" : "verdict";
}

/** Changes what a rule does, to a verdict that its kind can have. */
export function withOutcome(draft: Draft, kind: RuleKind, wanted: Draft["verdict"]): Draft {
  const usual = kind === "classify" ? "" : "deny";
  return changeOutcome(draft, {
    kind,
    verdict: verdictChoices({ ...draft, kind }).includes(wanted) ? wanted : usual,
  });
}

export function verdictChoices({ kind, models }: Draft): Draft["verdict"][] {
  return models ? modelVerdicts : verdictsFor[kind];
}

export const MODEL_KINDS: RuleKind[] = ["verdict", "budget"];

/** Makes it a rule about model calls, or about tool calls. The two read different variables, so its expressions go. */
export function withSubject(draft: Draft, subject: "tools" | "models"): Draft {
  const switched: Draft = {
    ...draft,
    models: subject === "models" ? [] : undefined,
    when: { match: "all", rows: [] },
    budget: { ...draft.budget, sum: "" },
    overrides: undefined,
  };
  return withOutcome(switched, MODEL_KINDS.includes(draft.kind) ? draft.kind : "verdict", draft.verdict);
}

/** The rule as JSON text, and the mistakes that only the controls can show. The server finds the others. */
export function fromDraft(draft: Draft): { text: string; mistakes: RuleMistake[] } {
  const { kind, verdict, when, budget, consult } = draft;
  const mistakes: RuleMistake[] = [];
  const refuse = (path: RuleMistake["path"], message: string) => void mistakes.push({ path, message });

  function numberAt(path: RuleMistake["path"], text: string): number | undefined {
    if (text.trim() === "") return undefined;
    return Number.isFinite(Number(text)) ? Number(text) : refuse(path, "must be a number");
  }

  function byName<Row extends { name: string }>(field: string, rows: Row[], toValue: (row: Row) => unknown) {
    if (kind !== "change" || rows.length === 0) return undefined;
    const names = rows.map(({ name }) => name);
    for (const [position, name] of names.entries()) {
      if (name === "") refuse([field, name], "needs an argument’s name");
      else if (names.indexOf(name) < position) refuse([field, name], "is listed twice");
    }
    return Object.fromEntries(rows.filter(({ name }) => name).map((row) => [row.name, toValue(row)]));
  }

  function settingValue({ name, as, value }: Setting): Json | undefined {
    if (as === "text") return value;
    if (as !== "json") return { cel: as === "subject" ? SUBJECT : value };
    try {
      return parseJson(value);
    } catch (error) {
      if (!isJsonError(error)) throw error;
      return refuse(["set", name], error.message);
    }
  }

  function expressionOf({ match, rows }: Conditions): string {
    for (const [position, fault] of rows.map(faultOf).entries()) if (fault) refuse(["rows", position], fault);
    return writeConditions({ match, rows: rows.filter((row) => !faultOf(row)) });
  }

  if (draft.name.trim() === "") refuse(["name"], "is required");
  if (draft.models?.length === 0) refuse(["models"], "Choose at least one model, or * for all of them");
  if (!draft.models && draft.tools.length === 0)
    refuse(["tools"], "Choose at least one tool, or * for all of them");
  if (kind === "budget" && budget.limit.trim() === "") refuse(["budget", "limit"], "is required");
  if (kind === "change" && draft.set.length + draft.clamp.length === 0)
    refuse(["changes"], "Set or clamp an argument");
  if (kind === "classify" && !draft.zone && !draft.content) refuse(["zone"], "Choose a zone or a content");

  const rule = {
    name: draft.name,
    description: given(draft.description),
    tools: draft.models || draft.tools.join() === "*" ? undefined : draft.tools,
    models: draft.models,
    agents: some(draft.agents),
    teams: some(draft.teams),
    when: given(typeof when === "string" ? when : expressionOf(when)),
    verdict: verdict || undefined,
    message: kind === "classify" ? undefined : given(draft.message),
    mask: verdict === "mask" ? some(draft.mask) : undefined,
    set: byName("set", draft.set, settingValue),
    clamp: byName("clamp", draft.clamp, ({ name, min, max }) => ({
      min: numberAt(["clamp", name], min),
      max: numberAt(["clamp", name], max),
    })),
    budget:
      kind === "budget"
        ? {
            limit: numberAt(["budget", "limit"], budget.limit),
            per: budget.per,
            sum: given(budget.sum),
            by: given(budget.by),
          }
        : undefined,
    consult:
      kind === "consult"
        ? {
            url: consult.url,
            token: given(consult.token),
            timeoutMs: numberAt(["consult", "timeoutMs"], consult.timeoutMs),
          }
        : undefined,
    approvers: verdict === "hold" ? draft.approvers : undefined,
    overrides: mayOverride(draft) ? some(draft.overrides ?? []) : undefined,
    // An empty list stays, to be refused: without it the rule would match every call.
    replaces: draft.replaces,
    hosts: draft.hosts,
    zone: kind === "classify" ? draft.zone : undefined,
    content: kind === "classify" ? draft.content : undefined,
    shadow: draft.shadow || undefined,
  };
  return { text: stringifyJson(rule), mistakes };
}

function toSetting(value: Json): Omit<Setting, "name"> {
  if (isJsonObject(value) && typeof value.cel === "string") {
    return { as: value.cel === SUBJECT ? "subject" : "expression", value: value.cel };
  }
  const isOneLine = typeof value === "string" && !/[\r\n]/.test(value);
  return isOneLine ? { as: "text", value } : { as: "json", value: stringifyJson(value) };
}

const textOf = (number: number | undefined) => String(number ?? "");
const given = (text: string) => (text.trim() === "" ? undefined : text);
const some = <Item>(items: Item[]) => (items.length > 0 ? items : undefined);
