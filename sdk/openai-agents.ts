import { type FunctionTool, tool } from "@openai/agents";
import { stringifyJson } from "@/lib/json/stringify";
import { GateError } from "./errors";
import { type GatedTool, outputOf, refuseTwins, type UseOptions } from "./gated-tool";

/** The `tools` for an agent of the OpenAI Agents SDK. The model reads a refusal as the tool's output. */
export function agentTools(
  tools: readonly GatedTool[],
  options: Omit<UseOptions, "signal"> = {},
): FunctionTool[] {
  const adapted = tools.map((gated) =>
    tool({
      name: gated.name,
      description: gated.description,
      // Strict mode would make every optional argument a required null, which the pinned schema refuses.
      strict: false,
      parameters: gated.inputSchema as never,
      async execute(input, _context, details) {
        try {
          const output = outputOf(
            await gated.invoke(input as never, { ...options, signal: details?.signal }),
          );
          // As text, or an object with `type: "image"` would be taken for a picture.
          return typeof output === "string" ? output : stringifyJson(output);
        } catch (error) {
          // The library's own text for an error asks the model to try again.
          if (error instanceof GateError && !details?.signal?.aborted) return error.message;
          throw error;
        }
      },
    }),
  );
  // The library rewrites names, so two may have become one.
  refuseTwins(adapted);
  return adapted;
}
