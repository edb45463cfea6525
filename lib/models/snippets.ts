import type { Provider } from "./providers";

// Browser code may import this file.

type Named = Pick<Provider, "name" | "api">;

/** What the provider's official client takes. Anthropic's adds the version itself. */
export function baseUrlOf(siteUrl: string, { name, api }: Named): string {
  return `${siteUrl}/api/llm/${name}${api === "openai" ? "/v1" : ""}`;
}

/** The client reads the agent's token from `GATEHOUSE_TOKEN`. */
export function clientSnippets(siteUrl: string, provider: Named): Record<"TypeScript" | "Python", string> {
  const url = JSON.stringify(baseUrlOf(siteUrl, provider));
  const { client, npm, pypi } = CLIENTS[provider.api];
  return {
    TypeScript: `import ${client} from "${npm}";\n\nconst client = new ${client}({\n  baseURL: ${url},\n  apiKey: process.env.GATEHOUSE_TOKEN,\n});`,
    Python: `import os\nfrom ${pypi} import ${client}\n\nclient = ${client}(\n    base_url=${url},\n    api_key=os.environ["GATEHOUSE_TOKEN"],\n)`,
  };
}

const CLIENTS = {
  openai: { client: "OpenAI", npm: "openai", pypi: "openai" },
  anthropic: { client: "Anthropic", npm: "@anthropic-ai/sdk", pypi: "anthropic" },
};
