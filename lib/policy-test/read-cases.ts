import type { z } from "zod";
import { check, child, type Entry, listedEntries } from "@/lib/config/check";
import { isMapping } from "@/lib/config/document";
import { hintFor, type Path } from "@/lib/config/mistakes";
import type { Snapshot } from "@/lib/gate/snapshot";
import { codingRuleNames } from "@/lib/policy/coding/rules";
import {
  callSchema,
  expectationSchema,
  sequenceSchema,
  singleCaseSchema,
  type WrittenCall,
} from "./case-schema";

export interface CaseCall extends WrittenCall {
  agent: string;
  tool: string;
  path: Path;
}

export interface Case {
  name: string;
  calls: CaseCall[];
}

const KEYS = Object.keys({ ...singleCaseSchema.shape, ...sequenceSchema.shape, ...expectationSchema.shape });

/** Every name must exist: a misspelt tool is denied too, and its case would pass for the wrong reason. */
export function readCases(section: Entry, snapshot: Snapshot): Case[] {
  const entries = listedEntries(section);
  if (entries.length === 0) section.document.refuse(section.path, "must list at least one case");

  const known = namesIn(snapshot);
  return entries.map((entry, index) => {
    const { name = `case ${index + 1}`, calls = [] } = readCase(entry, known) ?? {};
    return { name, calls };
  });
}

function readCase(entry: Entry, known: KnownNames): Partial<Case> | undefined {
  if (!isMapping(entry.value) || !("calls" in entry.value)) {
    const call = readPart(entry, singleCaseSchema, known);
    return call && { name: call.name, calls: complete(entry, call) };
  }

  const sequence = readPart(entry, sequenceSchema, known);
  if (!sequence) return undefined;
  const { name, time, calls: _, ...shared } = sequence;
  const calls = listedEntries(child(entry, "calls")).flatMap((callEntry, index) => {
    const call = readPart(callEntry, callSchema, known);
    const start = index === 0 ? { time } : {};
    return call
      ? complete(callEntry, { ...shared, ...start, ...call, answers: { ...shared.answers, ...call.answers } })
      : [];
  });
  return { name, calls };
}

function readPart<Schema extends z.ZodType<Partial<WrittenCall>>>(
  entry: Entry,
  schema: Schema,
  known: KnownNames,
) {
  refuseBlankKeys(entry);
  refuseBlankKeys(child(entry, "expect"));
  const part = check(entry, schema, KEYS);
  if (part) refuseUnknownNames(entry, part, known);
  return part;
}

/** `rule:` with nothing after it would check nothing. */
function refuseBlankKeys({ document, path, value }: Entry): void {
  for (const [key, item] of Object.entries(isMapping(value) ? value : {})) {
    if (item === undefined && KEYS.includes(key))
      document.refuse([...path, key], "has no value. Give it one, or remove it");
  }
}

type KnownNames = ReturnType<typeof namesIn>;

function namesIn({ agents, toolsByName, policy: { rules } }: Snapshot) {
  return {
    agents: new Set(agents.keys()),
    tools: new Set(toolsByName.tool.keys()),
    rules: new Set([...rules.map(({ name }) => name), ...codingRuleNames]),
    consulting: new Set(rules.filter(({ consult }) => consult).map(({ name }) => name)),
  };
}

function refuseUnknownNames({ document, path }: Entry, call: Partial<WrittenCall>, known: KnownNames): void {
  function lookUp(keys: string[], name: string | undefined, names: Set<string>, cause: string): void {
    if (name !== undefined && !names.has(name))
      document.refuse([...path, ...keys], cause + hintFor(name, names));
  }

  lookUp(["agent"], call.agent, known.agents, "names no agent");
  lookUp(
    ["tool"],
    call.tool,
    known.tools,
    "names no known tool. One that only its source can list goes under tools",
  );
  lookUp(["expect", "rule"], call.expect?.rule, known.rules, "names no rule");
  for (const name of Object.keys(call.answers ?? {})) {
    lookUp(["answers", name], name, known.consulting, "names no rule that consults a decision point");
  }
}

function complete({ document, path }: Entry, call: WrittenCall): CaseCall[] {
  const { agent, tool } = call;
  if (agent === undefined) document.refuse([...path, "agent"], "is required");
  if (tool === undefined) document.refuse([...path, "tool"], "is required");
  return agent === undefined || tool === undefined ? [] : [{ ...call, agent, tool, path }];
}
