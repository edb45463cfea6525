import type { Snippet, SnippetInput } from "./snippets";

const quote = JSON.stringify;

/** A script that puts one function behind the gate. Without a token, the SDK reads `GATEHOUSE_TOKEN`. */
export function sdkSnippet(options: { url: string; token?: string; source?: string }): string {
  const settings = Object.entries(options).map(([name, value]) => `  ${name}: ${quote(value)},`);
  return `import { Gatehouse } from "gatehouse/sdk";
import { z } from "zod";

const gate = new Gatehouse({
${settings.join("\n")}
});

const findOrder = gate.tool({
  name: "find_order",
  description: "Looks an order up by its number.",
  input: z.object({ order: z.number().int() }),
  effect: "read",
  zone: "internal",
  run: ({ order }) => ({ order, email: "ada@example.com" }),
});

console.log(await findOrder({ order: 17 }));`;
}

export function sdk({ url, token }: SnippetInput): Snippet[] {
  const adapters = `// Vercel AI SDK
import { aiTools } from "gatehouse/sdk/ai";
await generateText({ model, prompt, tools: aiTools([findOrder]) });

// OpenAI Agents, here with the gate's own tools as well
import { agentTools } from "gatehouse/sdk/openai-agents";
new Agent({ name: "Support", tools: agentTools([findOrder, ...(await gate.listTools())]) });`;
  return [
    { label: "agent.mjs", text: sdkSnippet({ url, token }) },
    { label: "adapters", text: adapters },
  ];
}
