import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Machine, Scope } from "../places";
import { type Finding, hole } from "./finding";
import { ourHandlers, readHandler } from "./hooks";
import { at, type Layers, listAt, readJsonFile } from "./layers";

interface Server {
  name: string;
  file: string;
  url: unknown;
  command: unknown[];
}

/** MCP servers that Claude Code would talk to itself. Only names are reported, since the rest may hold secrets. */
export async function checkServers(
  layers: Layers,
  machine: Machine,
  scopes: readonly Scope[],
): Promise<Finding[]> {
  const findings: Finding[] = [];
  const read = (scope: Scope, file: string) =>
    scopes.includes(scope) ? readJsonFile(file, findings) : undefined;
  const stateFile = join(machine.configDir ?? machine.home, ".claude.json");
  const projectFile = join(machine.project, ".mcp.json");
  const managedFile = join(machine.managedDir, "managed-mcp.json");

  const state = await read("user", stateFile);
  const stateHere = Object(at(state, "projects"))[machine.project];
  const rejected = [
    ...layers.items("disabledMcpjsonServers").map(({ value }) => value),
    ...listAt(stateHere, "disabledMcpjsonServers"),
  ];
  const own = [
    ...serversIn(stateFile, at(stateHere, "mcpServers")),
    ...serversIn(projectFile, at(await read("project", projectFile), "mcpServers")).filter(
      ({ name }) => !rejected.includes(name),
    ),
    ...serversIn(stateFile, at(state, "mcpServers")),
  ].filter(
    (server) => isAllowed(layers, server) && !listAt(stateHere, "disabledMcpServers").includes(server.name),
  );
  // This file, where it exists, shuts out all others.
  const exclusive = await read("managed", managedFile);
  const servers = [
    ...(exclusive ? serversIn(managedFile, at(exclusive, "mcpServers")) : own),
    ...layers
      .only("managed")
      .all.flatMap(({ file, settings }) => serversIn(file, at(settings, "managedMcpServers"))),
  ];

  const gates = ourHandlers(layers).map(({ value }) => readHandler(value).gate);
  for (const server of servers) {
    if (isGate(server, gates) || isListed(layers, "deniedMcpServers", server)) continue;
    const problem = `The MCP server ${JSON.stringify(server.name)} skips the gate: its credentials lie on this machine, and the gate neither lists nor runs its tools.`;
    const fix = "Add it to Gatehouse as a source, grant its tools to the agent, and remove it here.";
    findings.push(hole("mcp-skips-gate", server.file, problem, fix));
  }
  return findings;
}

function serversIn(file: string, map: unknown): Server[] {
  return Object.entries(Object(map)).map(([name, entry]) => ({
    name,
    file,
    url: at(entry, "url"),
    command: [at(entry, "command"), ...listAt(entry, "args")],
  }));
}

/** With no hook to say where the gate is, a server's name has to do. */
function isGate({ name, url, command }: Server, gates: (string | undefined)[]): boolean {
  if (url === undefined) return /(^|[ /])gatehouse(\.mjs|@\S+)? connect /.test(command.join(" "));
  const address = URL.canParse(String(url)) ? new URL(String(url)) : undefined;
  if (!address || !/^\/api\/mcp\/?$/.test(address.pathname)) return false;
  const spelled = (origin = "") => origin.replace("//localhost", "//127.0.0.1");
  return gates.length > 0 ? gates.map(spelled).includes(spelled(address.origin)) : name === "gatehouse";
}

function isAllowed(layers: Layers, server: Server): boolean {
  const deciding = layers.under("allowManagedMcpServersOnly");
  return !deciding.value("allowedMcpServers") || isListed(deciding, "allowedMcpServers", server);
}

function isListed(layers: Layers, key: string, { name, url, command }: Server): boolean {
  return layers.items(key).some(({ value }) => {
    const pattern = at(value, "serverUrl");
    if (typeof pattern === "string") return typeof url === "string" && matches(pattern, url);
    return at(value, "serverName") === name || isDeepStrictEqual(at(value, "serverCommand"), command);
  });
}

/** `*` stands for any text. */
function matches(pattern: string, text: string): boolean {
  const [first = "", ...parts] = pattern.split("*");
  const last = parts.pop();
  if (last === undefined) return text === first;
  let from = first.length;
  for (const part of parts) {
    const found = text.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return text.startsWith(first) && text.slice(from).endsWith(last);
}
