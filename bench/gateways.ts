import { inFreshRuns, legacyClient, modernClient, restClient, stdioClient } from "./clients";
import type { Comparison } from "./compare";
import type { Servers } from "./servers";
import { commandFor, openStdioLink } from "./stdio-link";
import { echo, rows, write } from "./workloads";

const ROWS_CALLS_PER_RUN = 400;

/** Gatehouse in front of an MCP server, beside gateways that only forward. */
export async function gatewayComparisons(servers: Servers): Promise<Comparison[]> {
  const link = openStdioLink();
  servers.onStop(link.close);
  const upstream = await servers.upstream();
  const passThrough = await servers.passThrough(upstream);
  const gate = await servers.gatehouse({
    sources: {
      stdio: { kind: "mcp", zone: "internal", command: commandFor("upstream.ts") },
      http: { kind: "mcp", zone: "internal", url: upstream },
    },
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
    {
      title: "Echo, stdio upstream",
      workload: echo,
      peer: "mcp-proxy",
      rows: [...overStdio, ...otherEntries],
    },
    { title: "Write, stdio upstream", workload: write, peer: "mcp-proxy", rows: overStdio },
    {
      title: "Rows (100 KB, distinct on each call), stdio upstream",
      workload: rows,
      peer: "mcp-proxy",
      rows: [
        ...overStdio.slice(0, -1),
        {
          name: "Gatehouse, MCP 2025",
          client: inFreshRuns(gate("/api/mcp", "stdio"), ROWS_CALLS_PER_RUN),
          masks: true,
        },
      ],
    },
    { title: "Echo, HTTP upstream", workload: echo, peer: "bare pass-through", rows: overHttp },
  ];
}
