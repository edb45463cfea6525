import { factFields } from "@/lib/facts/facts";
import type { Path } from "../syntax";
import type { ToolArgument } from "../tool-arguments";
import { modelVariableFields, variableFields } from "../variables";
import type { FieldType } from "./operators";

/** Something that a row of the builder can test. */
export interface ConditionField {
  path: Path;
  group: string;
  label: string;
  type: FieldType;
  /** A valid call may have no value for it. */
  optional: boolean;
  description?: string;
  choices?: string[];
}

const FACT_TYPES: Record<string, FieldType> = {
  bool: "bool",
  double: "number",
  string: "text",
  "list<string>": "texts",
};

const { agent, run, tool } = variableFields;

const field = (group: string, label: string, path: Path, rest: Partial<ConditionField>): ConditionField => ({
  group,
  label,
  path,
  type: "text",
  optional: false,
  ...rest,
});

/** Its name is typed, and takes the place of the last step. */
export const OTHER_ARGUMENT = field("Arguments", "Another argument…", ["args", ""], {
  type: "any",
  optional: true,
});

export const CLAIM = field("Run", "A claim…", ["run", "claims", ""], {
  type: "any",
  optional: true,
  description: run.claims.description,
});

const builtIn = [
  ...Object.entries(factFields).flatMap(([group, fields]) =>
    Object.entries(fields).map(([name, { type, description }]) =>
      field(`Facts: ${group}`, `${group}.${name}`, ["facts", group, name], {
        type: FACT_TYPES[type],
        description,
      }),
    ),
  ),
  field("Run", "The run’s subject", ["run", "subject"], {
    optional: true,
    description: run.subject.description,
  }),
  CLAIM,
  field("Call", "The call’s effect", ["tool", "effect"], { choices: ["read", "write", "destructive"] }),
  field("Call", "The tool’s zone", ["tool", "zone"], { choices: ["internal", "trusted", "external"] }),
  field("Call", "The tool’s name", ["tool", "name"], { description: tool.name.description }),
  field("Call", "The tool’s source", ["tool", "source"], {}),
  field("Call", "The agent’s name", ["agent", "name"], {}),
  field("Call", "The agent’s team", ["agent", "team"], { description: agent.team.description }),
  field("Time", "The hour", ["now", "hour"], { type: "number", description: "From 0 to 23." }),
  field("Time", "The weekday", ["now", "weekday"], { type: "weekday" }),
];

export function conditionFields(toolArguments: ToolArgument[]): ConditionField[] {
  const own = toolArguments.map(({ path, required, ...rest }) =>
    field("Arguments", path.join("."), ["args", ...path], { ...rest, optional: !required }),
  );
  return [...own, OTHER_ARGUMENT, ...builtIn];
}

const { agent: _agent, run: _run, ...ofModelCalls } = modelVariableFields;

export const modelConditionFields = [
  ...Object.entries(ofModelCalls).flatMap(([group, fields]) =>
    Object.entries(fields).map(([name, { type, description }]) =>
      field("Model call", `${group}.${name}`, [group, name], { type: FACT_TYPES[type], description }),
    ),
  ),
  ...builtIn.filter(({ path: [variable] }) => variable !== "facts" && variable !== "tool"),
];
