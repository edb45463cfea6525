import { GatehouseError } from "@/lib/core/errors";
import type { Outcome } from "@/lib/gate/call";
import { callTool } from "@/lib/gate/call-tool";
import { WAIT_TOOL, WITHDRAW_TOOL } from "@/lib/gate/wait-tool";
import { isJsonObject } from "@/lib/json/value";
import type { Exchange } from "./exchange";
import { OpenCall, type Target } from "./open-call";
import { presentFailure, presentPrompt, presentToolOutcome } from "./outcomes";
import { createTask, declaresTasks } from "./tasks";

const BUILT_IN_TOOLS = [WAIT_TOOL, WITHDRAW_TOOL];

/** `tools/call` and `prompts/get`. */
export function callOffer(exchange: Exchange, kind: "tool" | "prompt"): Promise<void> {
  const { name, arguments: given } = exchange.request.params;
  // Some clients write null for arguments that they leave out.
  const args = given ?? {};
  if (typeof name !== "string" || !isJsonObject(args)) {
    throw new GatehouseError("INVALID_REQUEST", "params needs a name, and arguments must be an object.");
  }
  const present = kind === "tool" ? presentToolOutcome : presentPrompt;
  return callThroughGate(exchange, { kind, tool: name, arguments: args }, present);
}

/** The one way from a client's request to a source and back, in both eras. */
export async function callThroughGate(
  exchange: Exchange,
  target: Target,
  present: (exchange: Exchange, outcome: Outcome) => void,
): Promise<void> {
  const { context, caller, client, outlet } = exchange;
  const call = new OpenCall(exchange, target);
  const takesTask = target.kind === "tool" && declaresTasks(client) && !BUILT_IN_TOOLS.includes(target.tool);
  try {
    const outcome = await callTool(context, caller, {
      entry: "mcp",
      kind: target.kind,
      tool: target.tool,
      arguments: target.arguments,
      channel: call.channel,
      // A legacy client that disconnects has not cancelled, but it has left. For a modern one the two are the same.
      connection: client.era === "legacy" ? outlet : undefined,
      waitSeconds: takesTask ? 0 : undefined,
      onHeld: () => call.exchange.watchConnection(),
      onWaiting: (held) => call.onWaiting(held),
    });
    const isPending = outcome.status === "pending";
    // If the task cannot be read, the plain answer still tells the client that its call is held.
    const task = takesTask && isPending && (await createTask(exchange, outcome.id).catch(() => undefined));
    call.end((current) => (task ? current.succeed(task) : present(current, outcome)), !isPending);
  } catch (error) {
    // `callTool` rejects with nothing else.
    call.end((current) => presentFailure(current, error as GatehouseError), true);
  }
}
