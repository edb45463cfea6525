import type { McpSettings } from "@/lib/connectors/mcp/settings";
import { sourceNameSchema } from "../names";
import { readDocument, unreadable } from "./document";
import { ADDRESS_KEYS, readEntry } from "./entry";

const SERVER_MAPS = ["mcpServers", "servers", "mcp.servers", "context_servers", "mcp_servers"];
/** Where clients keep such a map further down: VS Code's settings, a dev container, Claude Code's projects. */
const MAX_DEPTH = 4;
const MAX_SERVERS = 100;
/** Leaves room in a source's name for a number. */
const STEM_LENGTH = 20;

export interface PastedServers {
  servers: { name: string; settings: McpSettings; notes: string[] }[];
  skipped: { name: string; reason: string }[];
}

type Named = [name: string, entry: unknown];

/** Reads the servers out of an MCP client's configuration. Each gets a valid name that is not among `takenNames`. */
export function readPastedServers(text: string, takenNames: Iterable<string> = []): PastedServers {
  const entries = findEntries(readDocument(text));
  if (entries.length === 0)
    throw unreadable("it holds no servers. Paste the mcpServers block, or the whole file.");
  if (entries.length > MAX_SERVERS) throw unreadable(`it holds more than ${MAX_SERVERS} servers`);

  const taken = new Set(takenNames);
  const found: PastedServers = { servers: [], skipped: [] };
  for (const [givenName, entry] of entries) {
    const reading = readEntry(entry);
    if ("skipped" in reading) {
      found.skipped.push({ name: givenName, reason: reading.skipped });
      continue;
    }
    const name = freeSourceName(givenName, taken);
    taken.add(name);
    found.servers.push({ name, ...reading });
  }
  return found;
}

export function freeSourceName(wanted: string, taken: ReadonlySet<string>): string {
  const isFree = (name: string) => !taken.has(name) && sourceNameSchema.safeParse(name).data === name;
  if (isFree(wanted)) return wanted;

  // Of `github.com/acme/weather` or `@acme/weather`, the end says the most.
  const last = wanted.split("/").findLast(Boolean) ?? "";
  const words = last
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .match(/[A-Za-z0-9]+/g) ?? ["server"];
  const stem = words.join("-").slice(0, STEM_LENGTH).replace(/-$/, "");
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem}-${number}`;
    if (isFree(name)) return name;
  }
}

function findEntries(document: unknown): Named[] {
  const mapped = entriesOfMaps(document, 0);
  if (mapped.length > 0) return mapped;
  if (isServer(document)) return [["server", document]];

  const bare = [document, Object.fromEntries(membersOf(document)).mcp].map(membersOf);
  return bare.find((members) => members.some(([, entry]) => isServer(entry))) ?? [];
}

function entriesOfMaps(value: unknown, depth: number): Named[] {
  if (depth > MAX_DEPTH) return [];
  return membersOf(value).flatMap(([key, member]) =>
    SERVER_MAPS.includes(key) && !isServer(member) ? membersOf(member) : entriesOfMaps(member, depth + 1),
  );
}

function isServer(value: unknown): boolean {
  return membersOf(value).some(
    ([key, member]) =>
      ADDRESS_KEYS.includes(key) && !membersOf(member).some(([inner]) => ADDRESS_KEYS.includes(inner)),
  );
}

/** The items of a list go by their own `name`. */
function membersOf(value: unknown): Named[] {
  if (Array.isArray(value))
    return value.map((item) => [typeof item?.name === "string" ? item.name : "server", item]);
  return typeof value === "object" && value !== null ? Object.entries(value) : [];
}
