import { z } from "zod";
import { shownOf } from "@/lib/catalog/load";
import { isClientTool } from "@/lib/connectors/client/settings";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { NO_AGENT } from "@/lib/core/no-agent";
import { callTool } from "@/lib/gate/call-tool";
import { collectCall } from "@/lib/gate/collect";
import { isJsonError, parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import { trialCaller } from "./caller";
import { type ShownOutcome, showOutcome } from "./shown-outcome";

const actingAs = z.strictObject({
  agentId: z.string().default(NO_AGENT.id),
  /** The end user that the run acts for, for rules that read `run.subject`. */
  subject: z.string().min(1).max(256).optional(),
});

/** The arguments travel as JSON text, which keeps numbers exact. */
const trial = actingAs.extend({ toolId: z.string(), arguments: z.string() });
const earlierTrial = actingAs.extend({ id: z.string() });

export type ActingAs = z.input<typeof actingAs>;

export interface TrialSetup {
  toolId: string;
  /** JSON text, as agents are shown it. */
  inputSchema: string;
  agents: { id: string; name: string; granted: boolean }[];
}

/** Undefined for what cannot be tried: anything but a tool that is in service, and that the gate runs. */
export async function prepareTrial(
  context: Context,
  actor: Actor,
  toolId: string,
): Promise<TrialSetup | undefined> {
  authorize(actor, "try tools");
  const { tools, agents } = await context.snapshots.confirmed();
  const tool = tools.find(({ id }) => id === toolId);
  if (tool?.kind !== "tool" || tool.state !== "active" || isClientTool(tool)) return undefined;

  return {
    toolId,
    inputSchema: stringifyJson(shownOf(tool)?.definition.inputSchema ?? {}),
    agents: [...agents.values()]
      .filter(({ status }) => status !== "revoked")
      .map(({ id, name, whitelist }) => ({ id, name, granted: whitelist.covers(tool.exposedName) }))
      .sort((a, b) => a.name.localeCompare(b.name)),
  };
}

/** A real call, through the whole pipeline. It does not wait for a person: `followTrial` tells what became of it. */
export async function tryTool(context: Context, actor: Actor, input: unknown): Promise<ShownOutcome> {
  authorize(actor, "try tools");
  const { toolId, arguments: text, ...as } = parseInput(trial, input);
  const caller = await trialCaller(context, actor, as);
  const tool = caller.snapshot.tools.find(({ id, kind }) => id === toolId && kind === "tool");
  if (!tool) throw notFound("tool");

  const args = readArguments(context, text);
  return showOutcome(
    await callTool(context, caller, {
      entry: "console",
      tool: tool.exposedName,
      arguments: args,
      waitSeconds: 0,
    }),
  );
}

export async function followTrial(context: Context, actor: Actor, input: unknown): Promise<ShownOutcome> {
  authorize(actor, "try tools");
  const { id, ...as } = parseInput(earlierTrial, input);
  return showOutcome(
    await collectCall(context, await trialCaller(context, actor, as), id, { waitSeconds: 0 }),
  );
}

function readArguments({ limits }: Context, text: string): JsonObject {
  if (Buffer.byteLength(text) > limits.requestBytes) {
    const message = `The arguments are larger than the requestBytes limit of ${limits.requestBytes} bytes.`;
    throw new GatehouseError("REQUEST_TOO_LARGE", message);
  }
  try {
    const value = parseJson(text, { maxDepth: limits.jsonDepth });
    if (isJsonObject(value)) return value;
  } catch (error) {
    throw isJsonError(error) ? new GatehouseError("INVALID_REQUEST", error.message) : error;
  }
  throw new GatehouseError("INVALID_REQUEST", "The arguments must be a JSON object.");
}
