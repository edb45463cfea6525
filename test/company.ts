import { readMasking, storeMasking } from "@/lib/masking/admin/store";
import { maskingSettingsSchema } from "@/lib/masking/settings";
import { startGate, type TestGate } from "./gate";
import { tool } from "./tools";

export const CUSTOMERS = [
  {
    id: 1,
    name: "홍길동",
    email: "gildong.hong@example.org",
    phone: "010-2345-1234",
    plan: "Orchard Premium Annual",
  },
  {
    id: 2,
    name: "Maeve O'Brien",
    email: "maeve@example.net",
    phone: "+1 415 555 0132",
    plan: "Orchard Starter Monthly",
  },
];

export const MEMO =
  "Project Nightingale moves the Busan warehouse to contract labour in spring. Procurement expects the Hanjin tender to close below budget, and nobody outside finance should hear of either.";

const text = { type: "string" };
const taking = (properties: object) => ({ inputSchema: { type: "object", properties } });

export function setMasking(gate: TestGate, settings: object) {
  return gate.change(async (change) => {
    const before = await readMasking(change.db, gate.context.keys);
    await storeMasking(change, before, { settings: maskingSettingsSchema.parse(settings), managed: false });
  });
}

/**
 * One source in each zone. `crm__say` and `web__say` answer with whatever `say` was last given, so that a test
 * chooses what the agent reads. `call` never waits for a person.
 */
export async function startCompany(options?: Parameters<typeof startGate>[0]) {
  const gate = await startGate(options);
  let said: unknown = "";
  const say = tool("say", "read", { run: () => said });
  const message = taking({ channel: text, to: text, text: {}, more: {}, reasoning: text });
  const acknowledge = { ...message, run: () => "ok" };

  const crm = await gate.addScriptedSource("crm", [
    say,
    tool("find", "read", {
      run: ({ m }) => JSON.stringify(CUSTOMERS.filter(({ email }) => !m || email === m)),
    }),
    tool("echo", "read"),
    tool("note", "write", acknowledge),
    tool("replace", "destructive", acknowledge),
  ]);
  const tracker = await gate.addScriptedSource("tracker", [say, tool("comment", "write", acknowledge)], {
    zone: "trusted",
  });
  const chat = await gate.addScriptedSource("chat", [tool("post", "write", acknowledge)], {
    zone: "external",
  });
  const web = await gate.addScriptedSource("web", [say, tool("fetch", "read", { run: () => "a page" })], {
    zone: "external",
    content: "public",
  });
  const agent = await gate.addAgent("bot", ["crm__*", "tracker__*", "chat__*", "web__*"]);

  const call = (name: string, args: object = {}, token = agent.token) =>
    gate.call(token, name, args, { waitSeconds: 0 });
  const recordsOf = async ({ id }) => (await gate.admin(`traces/${id}`)).body.records;
  return {
    gate,
    agent,
    upstreams: { crm, tracker, chat, web },
    call,
    recordsOf,
    read(source: string, answer: unknown, token = agent.token) {
      said = answer;
      return call(`${source}__say`, {}, token);
    },
    /** Its status, followed by the rows of the defaults table that it matched. */
    async verdictOn(name: string, args: object, token = agent.token) {
      const outcome = await call(name, args, token);
      const [{ flow }] = await recordsOf(outcome);
      return [outcome.status, ...(flow?.concerns ?? [])].join(" ");
    },
    async newRun() {
      return (await gate.request("/api/v1/runs", { token: agent.token, body: { subject: "someone" } })).body
        .token;
    },
  };
}
