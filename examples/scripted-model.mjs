import { MockLanguageModelV3 } from "ai/test";

const usage = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

/**
 * Stands in for a model of the Vercel AI SDK, so that no key is needed.
 * @param {(string | [string, object])[]} steps Each is a tool and its input, or the final text.
 */
export function scriptedModel(steps) {
  let taken = 0;
  return new MockLanguageModelV3({
    async doGenerate() {
      const step = steps[taken++] ?? "";
      const isText = typeof step === "string";
      return {
        content: [
          isText
            ? { type: "text", text: step }
            : {
                type: "tool-call",
                toolCallId: `step-${taken}`,
                toolName: step[0],
                input: JSON.stringify(step[1]),
              },
        ],
        finishReason: { unified: isText ? "stop" : "tool-calls", raw: undefined },
        usage,
        warnings: [],
      };
    },
  });
}
