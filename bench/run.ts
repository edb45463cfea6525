import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { measureApprovals } from "./approvals";
import { measureCapacity } from "./capacity";
import { measureChat } from "./chat";
import { measureCommands } from "./cli";
import { type Comparison, compare } from "./compare";
import { connectorComparisons } from "./connectors";
import { measureConsole } from "./console";
import { gatewayComparisons } from "./gateways";
import { measureHooks } from "./hooks";
import { measureReplay } from "./replay";
import { measureScale } from "./scale";
import { measureSdk } from "./sdk";
import { MCP_PROXY_VERSION, Servers } from "./servers";

const { values: flags, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "5" },
    seconds: { type: "string", default: "1" },
    traces: { type: "string", default: "5000000" },
  },
});
const settings = { rounds: Number(flags.rounds), seconds: Number(flags.seconds) };
const traces = Number(flags.traces);

async function printEach(comparisons: Comparison[]): Promise<void> {
  for (const comparison of comparisons) console.log(await compare(comparison, settings));
}

const parts: Record<string, (servers: Servers) => Promise<void>> = {
  gateways: async (servers) => printEach(await gatewayComparisons(servers)),
  connectors: async (servers) => printEach(await connectorComparisons(servers)),
  chat: async (servers) => console.log(await measureChat(servers, settings)),
  approvals: async (servers) => console.log(await measureApprovals(servers, settings.rounds)),
  sdk: async (servers) => console.log(await measureSdk(servers, settings)),
  hooks: async (servers) => console.log(await measureHooks(servers, settings.rounds)),
  capacity: async (servers) => console.log(await measureCapacity(servers, settings.seconds)),
  replay: async (servers) => console.log(await measureReplay(servers, settings)),
  scale: async (servers) => console.log(await measureScale(servers, settings.seconds)),
  cli: async (servers) => console.log(await measureCommands(servers, settings.rounds)),
  console: async (servers) => console.log(await measureConsole(servers, traces, settings.rounds)),
};

if (
  !chosen.every((name) => Object.hasOwn(parts, name)) ||
  !(settings.rounds >= 1 && settings.seconds > 0 && traces >= 1000)
) {
  console.error(
    `Usage: npm run bench -- [--rounds N] [--seconds S] [--traces N] [${Object.keys(parts).join("] [")}]`,
  );
  process.exit(2);
}

console.log(
  `Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, mcp-proxy ${MCP_PROXY_VERSION}`,
);
console.log(`Medians of ${settings.rounds} rounds of ${settings.seconds} s, with each ratio's range\n`);
for (const [name, run] of Object.entries(parts)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const servers = new Servers();
  await run(servers).finally(() => servers.stop());
}
