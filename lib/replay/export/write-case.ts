import type { CatalogTool } from "@/lib/catalog/load";
import { prefixOf } from "@/lib/catalog/names";
import { stringifyJson } from "@/lib/json/stringify";
import type { Step } from "./steps";

export interface WrittenCase {
  name: string;
  agent: string;
  subject?: string;
  /** In Gatehouse's own words. */
  notes: string[];
  /** Those that only their source could list. */
  definitions: CatalogTool[];
  steps: Step[];
}

/** JSON is YAML, and keeps every value exactly and on its own line, where a comment can mark it. */
function line(key: string, value: unknown, comment?: string): string[] {
  if (value === undefined) return [];
  const name = /^[A-Za-z_][\w-]*$/.test(key) ? key : JSON.stringify(key);
  return [`${name}: ${stringifyJson(value)}${comment ? ` # ${comment}` : ""}`];
}

const indent = (lines: string[]) => lines.map((text) => `  ${text}`);
const under = (key: string, lines: string[]) => (lines.length > 0 ? [`${key}:`, ...indent(lines)] : []);
const item = ([first, ...rest]: string[]) => [`- ${first}`, ...indent(rest)];

export function writeCase({ name, agent, subject, notes, definitions, steps }: WrittenCase): string {
  const tools = definitions.flatMap(({ sourceName, name: own, pinned }) =>
    under(JSON.stringify(prefixOf(sourceName) + own), [
      ...line("inputSchema", pinned?.definition.inputSchema ?? { type: "object" }),
      ...line("annotations", pinned?.definition.annotations),
    ]),
  );
  const onlyCase = [
    ...line("name", name),
    ...line("agent", agent),
    ...line("subject", subject, "NOT KEPT: a stand-in for the run's subject. Its claims are not kept either"),
    ...under("calls", steps.map(linesOf).flatMap(item)),
  ];
  const lines = [
    ...notes.map((note) => `# ${note}`),
    ...under("tools", tools),
    ...under("cases", item(onlyCase)),
  ];
  return `${lines.join("\n")}\n`;
}

function linesOf(step: Step): string[] {
  const { altered, answers } = step;
  const args = Object.entries(step.arguments).flatMap(([name, value]) => {
    const isAltered = altered.some((path) => path[0] === name);
    return line(name, value, isAltered ? "MASKED or cut short: not the real value" : undefined);
  });
  return [
    ...line("tool", step.tool.exposedName),
    ...line("time", new Date(step.time).toISOString()),
    ...(altered.some((path) => path.length === 0)
      ? ["# NOT KEPT: arguments are missing from the trace"]
      : []),
    ...under("arguments", args),
    ...line("result", step.result, "MASKED, and perhaps cut short"),
    ...line("answers", Object.keys(answers).length > 0 ? answers : undefined),
    ...line("exists", step.exists || undefined),
    ...line("approved", step.isEarlier || undefined),
    ...line("repeat", step.repeat),
    ...under(
      "expect",
      Object.entries(step.expect ?? {}).flatMap(([key, value]) => line(key, value)),
    ),
  ];
}
