import { isLoopback } from "@/lib/core/loopback";
import { type Json, type JsonObject, objectOr } from "@/lib/json/value";
import { isMcpTool } from "../hosts/refusals";
import type { Destination, HostName } from "../wire";

const { readFileSync } = process.getBuiltinModule("node:fs");
const { homedir } = process.getBuiltinModule("node:os");
const { dirname, join } = process.getBuiltinModule("node:path");

/** The host's names for the settings that are read here. */
const IN_FILES = new Set<Json>(["user", "local", "project"]);

/**
 * Where the host's configuration sends the call of an MCP tool. Anyone can name a server `gatehouse`, so it is the
 * gate only if every server that the tool's name could mean has the gate's address. Undefined if nothing tells.
 */
export function destinationOf(
  host: HostName,
  event: JsonObject,
  gate: URL,
  project: string,
): Destination | undefined {
  const meant = host === "claude-code" ? serversMeant(event, project) : [event.mcp_context ?? []].flat();
  if (meant.length === 0) return undefined;
  return meant.every((server) => leadsTo(gate, objectOr(server))) ? "gate" : "elsewhere";
}

function serversMeant({ tool_name: tool, mcp_server: origin }: JsonObject, project: string): Json[] {
  const { source } = objectOr(origin);
  if (!isMcpTool(tool) || (source && !IN_FILES.has(source))) return [];
  const { own, shared } = configuredServers(project);
  const named = (servers: JsonObject[]) =>
    servers
      .flatMap(Object.entries)
      .filter(([name]) => String(tool).startsWith(`mcp__${name.replace(/[^\w-]/g, "_")}__`))
      .map(([, server]) => server);
  // The host keeps a project's server after its entry is gone, and the user's own must not vouch for it.
  return source === "project" && named(shared).length === 0 ? [] : named([...own, ...shared]);
}

/** Each is a list of servers by their names. */
function configuredServers(project: string): { own: JsonObject[]; shared: JsonObject[] } {
  const user = readSettings(join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json"));
  const folders = foldersFrom(project);
  const serversIn = (settings: Json | undefined) => objectOr(objectOr(settings).mcpServers);
  return {
    own: [user, ...folders.map((folder) => objectOr(user.projects)[folder])].map(serversIn),
    shared: folders.map((folder) => serversIn(readSettings(join(folder, ".mcp.json")))),
  };
}

function foldersFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersFrom(dirname(folder))];
}

/** The host takes no servers from a file that is missing or broken either. */
function readSettings(file: string): JsonObject {
  try {
    return objectOr(JSON.parse(new TextDecoder().decode(readFileSync(file))));
  } catch {
    return {};
  }
}

function leadsTo(gate: URL, { url, command, args }: JsonObject): boolean {
  const [subcommand, linked] = Array.isArray(args) ? args : [];
  const isLink = command === "gatehouse" && subcommand === "connect" && url === undefined;
  const written = command === undefined ? url : isLink && linked;
  if (typeof written !== "string") return false;

  const address = written.replace(
    /\$\{(\w+)(?::-([^}]*))?\}/g,
    (_, name, usual = "") => process.env[name] ?? usual,
  );
  if (!URL.canParse(address)) return false;
  const { protocol, hostname, port } = new URL(address);
  const isSameHost = hostname === gate.hostname || (isLoopback(hostname) && isLoopback(gate.hostname));
  return isSameHost && protocol === gate.protocol && port === gate.port;
}
