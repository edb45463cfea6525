import { MockLanguageModelV3 } from "ai/test";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

/** A model for the Vercel AI SDK that takes these steps: each is a tool and its input, or a final text. */
export function scriptedAiModel(steps: (string | [tool: string, input: object])[]) {
  let taken = 0;
  return new MockLanguageModelV3({
    async doGenerate() {
      const step = steps[taken++];
      const isText = typeof step === "string";
      const part = isText
        ? { type: "text", text: step }
        : {
            type: "tool-call",
            toolCallId: `step-${taken}`,
            toolName: step[0],
            input: JSON.stringify(step[1]),
          };
      return {
        content: [part],
        finishReason: { unified: isText ? "stop" : "tool-calls" },
        usage,
        warnings: [],
      };
    },
  });
}
