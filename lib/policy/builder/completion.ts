import { factFields } from "@/lib/facts/facts";
import { isPlainName } from "../syntax";
import type { ToolArgument } from "../tool-arguments";
import { modelVariableFields, variableFields } from "../variables";

interface Option {
  label: string;
  detail?: string;
  info?: string;
}

type Described = Record<string, { type: string; description: string }>;

/** The arguments of the tools that a rule covers, unless it is about models. */
type Subject = ToolArgument[] | "models";

const call = (label: string, detail: string, info: string): Option => ({ label, detail, info });

const TOP_LEVEL: Option[] = [
  { label: "args", info: "The call’s arguments." },
  { label: "facts", info: "What parsers found in the arguments that are marked with a kind." },
  { label: "run", info: "The run, with its subject and claims." },
  { label: "agent", info: "The agent that makes the call." },
  { label: "tool", info: "The tool, with this call’s effect." },
  { label: "now", detail: "timestamp", info: "When the call is judged." },
  call("has", "(args.name)", "Whether an optional argument or field is there."),
  call("size", "(value)", "The length of a text, list or map."),
  call("string", "(value)", "A number or a bool as text."),
  call("double", "(value)", "A text as a number."),
  call("int", "(value)", "A number without its fraction."),
  call("timestamp", "(text)", "A time from text such as '2030-01-31T09:00:00Z'."),
  call("duration", "(text)", "A length of time such as '90m'."),
];

const TOP_LEVEL_FOR_MODELS: Option[] = [
  { label: "model", info: "The model and its provider." },
  { label: "request", info: "Its size, its tools and the latest user text." },
  { label: "tokens", info: "What the call is expected to use." },
  { label: "findings", info: "What the ingress guard found." },
  ...TOP_LEVEL.filter(({ label }) => !["args", "facts", "tool"].includes(label)),
];

const TEXT_METHODS = [
  call("startsWith", "(text)", "Whether it starts with this."),
  call("endsWith", "(text)", "Whether it ends with this."),
  call("contains", "(text)", "Whether it holds this anywhere."),
  call("matches", "(pattern)", "Whether an RE2 pattern matches anywhere in it."),
  call("lowerAscii", "()", "The same in lower case."),
  call("trim", "()", "The same without spaces at its ends."),
  call("split", "(separator)", "Its parts, as a list."),
];

const LIST_METHODS = [
  call("exists", "(x, condition)", "Whether any item meets the condition."),
  call("all", "(x, condition)", "Whether every item meets it. True of an empty list."),
  call("filter", "(x, condition)", "The items that meet it."),
  call("map", "(x, value)", "A value for each item."),
];

const TIME_METHODS = [
  call("getHours", "(zone)", "From 0 to 23, in a zone such as 'Europe/Paris'."),
  call("getMinutes", "(zone)", "From 0 to 59."),
  call("getDayOfWeek", "(zone)", "From 0 for Sunday to 6."),
  call("getDate", "(zone)", "The day of the month, from 1."),
  call("getMonth", "(zone)", "From 0 for January to 11."),
  call("getFullYear", "(zone)", "The year."),
];

const OPTIONAL_METHODS = [
  call("orValue", "(fallback)", "Its value, or this if it is absent."),
  call("hasValue", "()", "Whether it is there."),
];

const METHODS: Record<string, Option[]> = {
  string: TEXT_METHODS,
  text: TEXT_METHODS,
  "list<string>": LIST_METHODS,
  texts: LIST_METHODS,
  list: LIST_METHODS,
  timestamp: TIME_METHODS,
  any: [...TEXT_METHODS, ...LIST_METHODS],
};

/** What may be typed at the end of `before`, in place of the word that starts at `from`. */
export function completeExpression(
  before: string,
  subject: Subject,
): { from: number; options: Option[] } | undefined {
  const code = before.replace(/"([^"\\]|\\.)*"|'([^'\\]|\\.)*'/g, "()");
  const [, chain = "", word = ""] = /((?:\w*\.\??)*)(\w*)$/.exec(code.slice(-200)) ?? [];
  if (/["']/.test(code) || /^\d/.test(chain + word)) return undefined;

  const steps = chain.split(/\.\??/).slice(0, -1);
  const isOptional = /\?\w+\.$/.test(chain);
  const options = isOptional ? OPTIONAL_METHODS : optionsAfter(steps, subject);
  return { from: before.length - word.length, options };
}

function optionsAfter(steps: string[], subject: Subject): Option[] {
  const members = membersOf(steps, subject);
  if (members.length > 0) return members;
  const own = membersOf(steps.slice(0, -1), subject).find(({ label }) => label === steps.at(-1));
  return METHODS[own?.detail ?? (own ? "" : "any")] ?? [];
}

function membersOf([variable, ...below]: string[], subject: Subject): Option[] {
  if (subject === "models") {
    return variable === undefined
      ? TOP_LEVEL_FOR_MODELS
      : fieldsOf(Object.entries(modelVariableFields), [variable, ...below]);
  }
  if (variable === undefined) return TOP_LEVEL;
  if (variable === "args") {
    return subject.flatMap(({ path, type, required, description }) => {
      const label = path.at(-1) ?? "";
      if (path.slice(0, -1).join(".") !== below.join(".") || !isPlainName(label)) return [];
      const info = [description, !required && "It may be absent."].filter(Boolean).join(" ");
      return { label, detail: type, info: info || undefined };
    });
  }
  if (variable === "facts" && below.length === 0) return Object.keys(factFields).map((label) => ({ label }));

  const facts = Object.entries(factFields).map(([name, fields]): [string, Described] => [
    `facts.${name}`,
    fields,
  ]);
  return fieldsOf([...Object.entries(variableFields), ...facts], [variable, ...below]);
}

function fieldsOf(groups: [string, Described][], steps: string[]): Option[] {
  const fields = Object.entries(new Map(groups).get(steps.join(".")) ?? {});
  return fields.map(([label, { type, description }]) => ({ label, detail: type, info: description }));
}
