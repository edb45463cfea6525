import { jsonSchema, type Tool, tool } from "ai";
import { type GatedTool, outputOf, refuseTwins, type UseOptions } from "./gated-tool";

/**
 * The `tools` for the Vercel AI SDK. A refusal is thrown, which the SDK gives to the model as the tool's
 * error text before it carries on. Arguments are left for the gate to check, so that a bad call is recorded.
 */
export function aiTools(
  tools: readonly GatedTool[],
  options: Omit<UseOptions, "signal"> = {},
): Record<string, Tool<unknown, unknown>> {
  refuseTwins(tools);
  const adapt = (gated: GatedTool) =>
    tool({
      description: gated.description,
      inputSchema: jsonSchema<unknown>(gated.inputSchema as object),
      execute: async (input, { abortSignal }) =>
        outputOf(await gated.invoke(input as never, { ...options, signal: abortSignal })),
    });
  return Object.fromEntries(tools.map((gated) => [gated.name, adapt(gated)]));
}
