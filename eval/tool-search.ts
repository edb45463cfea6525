import { hash } from "node:crypto";
import path from "node:path";
import type { JsonObject } from "@/lib/json/value";
import { contenders } from "@/lib/search/clear-match";
import type { Searchable } from "@/lib/search/profile";
import { ToolIndex } from "@/lib/search/tool-index";
import { readJsonFiles, readJsonLines } from "./files";
import { type Report, share } from "./report";

/** Model-labelled: a model was shown the tool, and wrote what an agent that lacked it might ask. */
interface Request {
  server: string;
  tool: string;
  need: string;
}

type Tool = Searchable & { server: string };

type RequestSet = "tuning" | "held-out";

const TARGET = 0.85;

/** Searches the tools of all servers at once, for each request of one set. */
export async function reportSearch(folder: string, set: RequestSet = "held-out"): Promise<Report> {
  const tools = await readTools(folder);
  const index = await ToolIndex.build(tools);
  const requests = await readJsonLines<Request>(
    path.join(import.meta.dirname, "tool-requests", `${set}.jsonl`),
  );
  const drawn = new Set(drawSample(tools)[set]);

  const started = performance.now();
  const answers = requests.map(({ need }) => index.search(need));
  const eachMs = (performance.now() - started) / requests.length;

  const results = requests.flatMap((request, row) => {
    const wanted = tools.find(({ server, name }) => server === request.server && name === request.tool);
    if (!wanted) return [];
    const hits = answers[row] ?? [];
    const ranked = hits.slice(0, 5).map(({ position }) => tools[position] as Tool);
    const place = ranked.findIndex((tool) => isCopyOf(wanted, tool)) + 1 || Infinity;
    const isExact = ranked.slice(0, 3).includes(wanted);
    return {
      ...request,
      ranked,
      place,
      isExact,
      isDrawn: drawn.has(wanted),
      isClear: contenders(hits).length === 1,
    };
  });
  const of = (among: typeof results, holds: (result: (typeof results)[number]) => boolean) =>
    share(among.filter(holds).length, among.length);
  const clear = results.filter(({ isClear }) => isClear);
  const inTopThree = of(results, ({ place }) => place <= 3);
  const spell = ({ need, server, tool, ranked: [first] }: (typeof results)[number]) =>
    `"${need}" wants ${server}/${tool}, and got ${first ? `${first.server}/${first.name}` : "nothing"}`;

  return {
    table: {
      "search: requests for a tool of the seeded sample": of(results, ({ isDrawn }) => isDrawn),
      "search: right tool first": of(results, ({ place }) => place === 1),
      "search: right tool in the top three": inTopThree,
      "search: the same, counting no copy": of(results, ({ isExact }) => isExact),
      "search: right tool in the top five": of(results, ({ place }) => place <= 5),
      "search: clear matches": of(results, ({ isClear }) => isClear),
      "search: clear matches that are wrong": of(clear, ({ place }) => place !== 1),
    },
    notes: [
      `A search of ${tools.length} tools took ${eachMs.toFixed(1)} ms on average.`,
      ...results.filter(({ place }) => place > 3).map((result) => `Missed: ${spell(result)}`),
      ...clear.filter(({ place }) => place !== 1).map((result) => `Clear but wrong: ${spell(result)}`),
    ],
    targets: [
      {
        target: `The right tool is in the top three for ${100 * TARGET}% of the ${set} requests`,
        met: inTopThree.count >= TARGET * inTopThree.of,
      },
    ],
  };
}

/** A file is named `collection--server`, and the server's part stands for the name that an admin gives a source. */
async function readTools(folder: string): Promise<Tool[]> {
  return (await readJsonFiles(folder)).flatMap(({ name: file, content }) => {
    const server = file.replace(/\.json$/, "");
    const source = server.replace(/^.*?--/, "");
    const { tools } = content as { tools: JsonObject[] };
    return tools.map((definition) => ({ server, source, name: String(definition.name), definition }));
  });
}

/** The tools in a seeded random order. Of the first 460, the 200 after the first 60 are held out. */
function drawSample(tools: Tool[]): Record<RequestSet, Tool[]> {
  const order = tools
    .map((tool) => ({ tool, lot: hash("sha256", `tool-search ${tool.server} ${tool.name}`) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1))
    .map(({ tool }) => tool);
  return { tuning: [...order.slice(0, 60), ...order.slice(260, 460)], "held-out": order.slice(60, 260) };
}

/** Several collections hold the same server. Another server's tool for the same job does not count. */
function isCopyOf(wanted: Tool, tool: Tool): boolean {
  const { description } = wanted.definition;
  const readsTheSame = Boolean(description) && description === tool.definition.description;
  return tool.name === wanted.name && (tool.source === wanted.source || readsTheSame);
}
