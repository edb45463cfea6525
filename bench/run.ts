import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { legacyClient, modernClient, restClient, stdioClient } from "./clients";
import { type Comparison, compare } from "./compare";
import { MCP_PROXY_VERSION, Servers } from "./servers";
import { openStdioLink } from "./stdio-link";
import { echo, rows, write } from "./workloads";

const { values: flags } = parseArgs({
  options: {
    rounds: { type: "string", default: "5" },
    seconds: { type: "string", default: "1.5" },
    only: { type: "string", default: "" },
  },
});
const settings = { rounds: Number(flags.rounds), seconds: Number(flags.seconds) };

async function comparisons(servers: Servers, link: ReturnType<typeof openStdioLink>): Promise<Comparison[]> {
  const upstream = await servers.upstream();
  const passThrough = await servers.passThrough(upstream);
  const gatehouse = await servers.gatehouse(upstream);
  const gate = (path: string, source: string) => ({
    url: gatehouse + path,
    token: servers.token,
    prefix: `${source}__`,
  });

  const overStdio = [
    { name: "no gateway", client: stdioClient(link) },
    { name: "mcp-proxy", client: await legacyClient({ url: `${await servers.mcpProxy()}/mcp` }) },
    { name: "bare pass-through", client: await legacyClient({ url: `${passThrough}/stdio` }) },
    { name: "Gatehouse, MCP 2025", client: await legacyClient(gate("/api/mcp", "stdio")) },
  ];
  const otherEntries = [
    { name: "Gatehouse, MCP 2026", client: modernClient(gate("/api/mcp", "stdio")) },
    { name: "Gatehouse, REST", client: restClient(gate("/api/v1/calls", "stdio")) },
  ];
  // mcp-proxy fronts stdio servers only.
  const overHttp = [
    { name: "no gateway", client: await legacyClient({ url: upstream }) },
    { name: "bare pass-through", client: await legacyClient({ url: `${passThrough}/http` }) },
    { name: "Gatehouse, MCP 2025", client: await legacyClient(gate("/api/mcp", "http")) },
  ];

  return [
    { title: "Echo, stdio upstream", workload: echo, rows: [...overStdio, ...otherEntries] },
    { title: "Write, stdio upstream", workload: write, rows: overStdio },
    { title: "Rows (100 KB), stdio upstream", workload: rows, rows: overStdio },
    { title: "Echo, HTTP upstream", workload: echo, rows: overHttp },
  ];
}

const servers = new Servers();
const link = openStdioLink();
try {
  console.log(
    `Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, mcp-proxy ${MCP_PROXY_VERSION}`,
  );
  console.log(`Medians of ${settings.rounds} rounds of ${settings.seconds} s, with each ratio's range\n`);
  for (const comparison of await comparisons(servers, link)) {
    if (comparison.title.toLowerCase().includes(flags.only.toLowerCase()))
      console.log(await compare(comparison, settings));
  }
} finally {
  link.close();
  await servers.stop();
}
