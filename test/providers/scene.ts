import { onTestFinished } from "vitest";
import { toolDefinition } from "@/lib/llm/dialects/reading";
import { findPseudonyms } from "@/lib/masking/masks";
import { startGate } from "../gate";
import { addTestProvider, grantModels } from "../models";
import { type Setup, startApplication } from "./applications";
import { startProvider } from "./provider";

export const pseudonymsIn = (text: string) => [
  ...new Set(findPseudonyms(text).map(({ pseudonym }) => pseudonym)),
];

const takes = (name: string) => ({ type: "object", properties: { [name]: { type: "string" } } });

export const TOOLS = [
  { name: "find_customer", description: "Finds a customer.", parameters: takes("email") },
  { name: "save_note", parameters: takes("text") },
  { name: "post", parameters: takes("text") },
  { name: "erase", parameters: takes("id") },
];

const toolSettings = {
  find_customer: { effect: "read" },
  save_note: { effect: "write" },
  post: { effect: "write", zone: "external" },
};

/** A gate, a mock provider under two names, and an agent that is granted `TOOLS` and waits for no person. */
export async function startProxy(agentFields: object = { waitSeconds: 0 }) {
  const [gate, provider] = await Promise.all([startGate(), startProvider()]);
  onTestFinished(provider.stop);
  await addTestProvider(gate, "main", { url: provider.url });
  await addTestProvider(gate, "claude", { url: provider.url, api: "anthropic" });
  const sourceId = await gate.addSource("app", { kind: "client" });
  await gate.change(({ db }) => db.source.update({ where: { id: sourceId }, data: { toolSettings } }));
  const agent = await gate.addAgent("bot", ["app__*", "crm__*"], agentFields);
  await grantModels(gate, agent.id, ["main/large*", "claude/large*"]);

  /** With the agent's own token, since what a run token offers waits for review. */
  function registerTools() {
    const tools = TOOLS.map(({ name, description, parameters }) =>
      toolDefinition(name, description, parameters),
    );
    return gate.request("/api/v1/client-tools", { token: agent.token, body: { source: "app", tools } });
  }

  const baseOf = (api: string) => `${gate.url}/api/llm/${api === "messages" ? "claude" : "main"}`;
  const traces = async (query = "") => (await gate.admin(`traces?limit=200&${query}`)).body.items;

  return {
    gate,
    provider,
    agent,
    baseOf,
    traces,
    lastModelCall: async () => (await traces()).find(({ model }) => model),

    /** In a run of its own. */
    async application({ api, ...setup }: Partial<Setup> & { api: string }) {
      if (setup.tools === TOOLS) await registerTools();
      const { token } = setup.token
        ? setup
        : (await gate.request("/api/v1/runs", { token: agent.token, body: { subject: "user" } })).body;
      return { token, ...startApplication(api, { base: baseOf(api), token, stream: false, ...setup }) };
    },

    /** A request as it is, with the usual fields filled in. */
    post(api: string, fields: object = {}, init: RequestInit = {}) {
      const history = { [api === "responses" ? "input" : "messages"]: [{ role: "user", content: "Hi" }] };
      return fetch(`${baseOf(api)}/v1/${api === "chat" ? "chat/completions" : api}`, {
        method: "POST",
        body: JSON.stringify({ model: "large", ...history, ...fields }),
        ...init,
        headers: { authorization: `Bearer ${agent.token}`, ...init.headers },
      });
    },
  };
}
