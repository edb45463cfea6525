import { hash } from "node:crypto";
import { type OfferedTool, offerClientTools, ownSourceName } from "@/lib/catalog/client-tools";
import { CLAUDE_CODE } from "@/lib/catalog/coding/names";
import { type CatalogTool, shownOf } from "@/lib/catalog/load";
import { exposedNameFor, prefixOf } from "@/lib/catalog/names";
import { isClientTool } from "@/lib/connectors/client/settings";
import type { Context } from "@/lib/context";
import type { Caller } from "@/lib/gate/authenticate";
import { builtInDefinitions } from "@/lib/gate/wait-tool";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import { toolDefinition } from "../dialects/reading";

/** Names the client source that a request's tools belong to. */
export const SOURCE_HEADER = "gatehouse-source";

/** What an MCP host puts before the name of a server's tool. */
const HOST_PREFIX = /^mcp__.+?__/;
const WEIGHT_OF_A_TOOL = 256;

export interface Tool {
  /** The gate runs it, and judges and inspects it then. */
  isGates: boolean;
  exposedName: string;
  /** Of the definition that the request declares. */
  pin?: string;
  /** Undefined if the catalog does not have it. */
  known?: CatalogTool;
}

/** The tools of one request, by the names that its model uses. */
export class Toolbox {
  readonly #context: Context;
  readonly #caller: Caller;
  readonly #declared: Map<string, JsonObject>;
  readonly #chosenSource: string | undefined;
  readonly #offered = new Map<string, OfferedTool>();
  #sources: { own: string; others: string[] } | undefined;

  constructor(context: Context, caller: Caller, declared: JsonObject[], chosenSource: string | undefined) {
    this.#context = context;
    this.#caller = caller;
    this.#declared = new Map(declared.map((definition) => [String(definition.name), definition]));
    this.#chosenSource = chosenSource;
  }

  definitionOf(name: string): JsonObject | undefined {
    return this.#declared.get(name);
  }

  /** Brings the application's own tools into the catalog. */
  offerDeclared(): Promise<void> {
    return this.#offer(
      [...this.#declared].flatMap(([name, definition]) => (this.#gates(name) ? [] : [definition])),
    );
  }

  /** A result feeds flow control only under a tool of the catalog, so one that was never declared gets an entry. */
  offerUndeclared(names: string[]): Promise<void> {
    const strangers = [...new Set(names)].filter((name) => {
      const { isGates, known } = this.find(name);
      return !isGates && !known;
    });
    return this.#offer(strangers.map((name) => toolDefinition(name)));
  }

  find(name: string): Tool {
    const offered = this.#offered.get(name);
    const gates = offered ? undefined : this.#gates(name);
    if (gates) return gates;

    const tools = this.#context.snapshots.latest.toolsByName.tool;
    const isAnothers = (exposedName: string) => (tools.get(exposedName)?.name ?? name) !== name;
    const exposedName = offered?.exposedName ?? exposedNameFor(this.#sourceOf(name), name, isAnothers);
    return { isGates: false, exposedName, pin: offered?.pin, known: tools.get(exposedName) };
  }

  async #offer(definitions: JsonObject[]): Promise<void> {
    const sources = definitions.map(({ name }) => this.#sourceOf(String(name)));
    for (const source of new Set(sources)) {
      await this.#offerTo(
        source,
        definitions.filter((_, position) => sources[position] === source),
      );
    }
  }

  async #offerTo(source: string, definitions: JsonObject[]): Promise<void> {
    const { guardCache, snapshots } = this.#context;
    const { agent } = this.#caller;
    const digest = hash("sha256", stringifyJson(definitions), "base64url");
    const key = `tools ${snapshots.latest.version} ${agent.id} ${source} ${digest}`;

    let offered = guardCache.get<OfferedTool[]>(key);
    if (!offered) {
      offered = await offerClientTools(this.#context, { source, definitions, offeredBy: agent });
      guardCache.set(key, offered, offered.length * WEIGHT_OF_A_TOOL);
    }
    for (const tool of offered) this.#offered.set(tool.name, tool);
  }

  #gates(name: string): Tool | undefined {
    const tools = this.#context.snapshots.latest.toolsByName.tool;
    for (const listed of [name, name.replace(HOST_PREFIX, "")]) {
      if (builtInDefinitions.some((definition) => definition.name === listed)) {
        return { isGates: true, exposedName: listed };
      }
      const known = tools.get(listed);
      if (!known || isClientTool(known) || !this.#caller.agent.whitelist.covers(known.exposedName)) continue;
      if (listed === known.exposedName || this.#describesAlike(name, known)) {
        return { isGates: true, exposedName: known.exposedName, known };
      }
    }
    return undefined;
  }

  /** A name without its source, such as `search`, may just as well be the application's own. */
  #describesAlike(name: string, tool: CatalogTool): boolean {
    const description = this.#declared.get(name)?.description;
    return description !== undefined && description === shownOf(tool)?.defused.definition.description;
  }

  /** The agent's own source, unless its grants name exactly one other client source for this tool. */
  #sourceOf(name: string): string {
    if (this.#chosenSource !== undefined) return this.#chosenSource;
    const { name: agent, whitelist } = this.#caller.agent;
    this.#sources ??= {
      own: ownSourceName(this.#context, agent),
      others: this.#context.snapshots.latest.sources
        .filter(
          ({ kind, name }) =>
            kind === "client" && name !== CLAUDE_CODE && whitelist.coversAnyUnder(prefixOf(name)),
        )
        .map(({ name }) => name),
    };
    const { own, others } = this.#sources;
    const isGranted = (source: string) => whitelist.covers(exposedNameFor(source, name, () => false));
    const [granted = own, ...more] = isGranted(own) ? [] : others.filter(isGranted);
    return more.length === 0 ? granted : own;
  }
}
