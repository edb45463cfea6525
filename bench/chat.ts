import { Pool } from "undici";
import type { Client } from "./clients";
import { compare, type Settings } from "./compare";
import { growingHistory, type Message, newHistory, SYSTEM } from "./conversations";
import { quantile } from "./load";
import { PORTKEY_VERSION, type Servers } from "./servers";
import { table } from "./table";
import { echo } from "./workloads";

const PEER = `Portkey ${PORTKEY_VERSION}`;
const QUESTION = "Thanks for asking about that order";
const FIRST_WORD = /"content":"[^"]/;
const WARM_UP_CALLS = 30;

interface Route {
  name: string;
  /** Set by its first failure. The peer prints a stack for each. */
  failsToStream?: boolean;
  send(body: string): ReturnType<Pool["request"]>;
}

/** Makes one call, checks its reply, and resolves with the milliseconds that count. */
type Timing = (route: Route) => Promise<number>;

/** Gatehouse's LLM proxy with its guards and durable records, beside a gateway that only forwards. */
export async function measureChat(servers: Servers, settings: Settings): Promise<string> {
  const provider = await servers.chatProvider();
  const providers = {
    main: { api: "openai", url: `${provider}/v1`, key: "a-key-that-the-mock-never-checks" },
  };
  const { url } = (await servers.gatehouse({ sources: {}, providers }))("/api/llm/main/v1", "");
  const portkey = { "x-portkey-provider": "openai", "x-portkey-custom-host": `${provider}/v1` };
  const routes = [
    routeTo("no gateway", `${provider}/v1`, {}),
    routeTo(PEER, `${await servers.portkey()}/v1`, { authorization: "Bearer none", ...portkey }),
    routeTo("Gatehouse", url, { authorization: `Bearer ${servers.token}` }),
  ];

  const rows = routes.map((route) => ({ name: route.name, client: smallChat(route) }));
  const timings: [string, Timing][] = [
    ["First token, all tokens at once", (route) => firstToken(route, "bench")],
    ["First token, a token every 10 ms", (route) => firstToken(route, "paced")],
    ["400 KB conversation, growing", longChat(growingHistory())],
    ["400 KB conversation, all of it new", longChat(newHistory)],
  ];
  const throughput = await compare({ title: "Chat", workload: echo, peer: PEER, rows }, settings);
  const lines = [];
  for (const [title, timing] of timings) {
    console.error(title);
    lines.push([title, ...(await addedTimes(routes, timing, settings))]);
  }
  const heads = ["p50, alone", "No gateway, ms", ...routes.slice(1).map(({ name }) => `${name}, added ms`)];
  return `${throughput}\n${table("Chat latency", heads, lines)}`;
}

function routeTo(name: string, base: string, more: Record<string, string>): Route {
  const { origin, pathname } = new URL(base);
  const pool = new Pool(origin, { keepAliveTimeout: 2000, keepAliveMaxTimeout: 2000 });
  const headers = { "content-type": "application/json", ...more };
  return {
    name,
    send: (body) => pool.request({ method: "POST", path: `${pathname}/chat/completions`, headers, body }),
  };
}

function requestOf(question: string, history: Message[] = [], more: object = {}): string {
  return JSON.stringify({
    model: "bench",
    messages: [SYSTEM, ...history, { role: "user", content: question }],
    ...more,
  });
}

async function answerTo(route: Route, request: string): Promise<string | undefined> {
  const { body } = await route.send(request);
  const { choices } = (await body.json()) as { choices?: { message: Message }[] };
  return choices?.[0]?.message.content;
}

function smallChat(route: Route): Client {
  return (_, args) => answerTo(route, requestOf((args as { message: string }).message));
}

function longChat(historyOf: (call: number) => Message[]): Timing {
  let calls = 0;
  return async (route) => {
    const request = requestOf(QUESTION, historyOf(++calls));
    const started = performance.now();
    if ((await answerTo(route, request)) !== QUESTION) throw new Error(`A wrong reply from ${route.name}.`);
    return performance.now() - started;
  };
}

/** Until the first text, not the first event. Not a number for a route that fails to stream. */
async function firstToken(route: Route, model: string): Promise<number> {
  if (route.failsToStream) return Number.NaN;
  const started = performance.now();
  const { body, statusCode } = await route.send(requestOf(QUESTION, [], { model, stream: true }));
  let took = Number.NaN;
  let received = "";
  for await (const chunk of body) {
    received += chunk;
    if (Number.isNaN(took) && FIRST_WORD.test(received)) took = performance.now() - started;
  }
  route.failsToStream = route.name === PEER && statusCode !== 200;
  if (route.failsToStream) return Number.NaN;

  const said = [...received.matchAll(/"content":"([^"]*)"/g)].map(([, text]) => text).join("");
  if (said !== QUESTION) throw new Error(`A wrong stream from ${route.name}.`);
  return took;
}

/** The first route's median, and what each of the others adds. They take turns, so that drift hits them alike. */
async function addedTimes(routes: Route[], timing: Timing, { rounds, seconds }: Settings): Promise<string[]> {
  for (let call = 0; call < WARM_UP_CALLS; call++) for (const route of routes) await timing(route);

  const times = routes.map((): number[] => []);
  const until = performance.now() + rounds * seconds * 1000;
  while (performance.now() < until) {
    for (const [index, route] of routes.entries()) times[index]?.push(await timing(route));
  }
  const [direct = 0, ...others] = times.map((each) => quantile(each, 0.5));
  const figures = [direct, ...others.map((median) => median - direct)];
  return figures.map((figure) => (Number.isNaN(figure) ? "fails" : figure.toFixed(2)));
}
