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
import type { Json, JsonObject } from "@/lib/json/value";
import { toolDefinition } from "../dialects/reading";

/** Names the client source that a request's tools belong to. */
export const SOURCE_HEADER = "gatehouse-source";

/** What an MCP host puts before the name of a server's tool. */
const HOST_PREFIX = /^mcp__.+?__/;
const OUR_PREFIX = "mcp__gatehouse__";
const WEIGHT_OF_A_TOOL = 256;

export interface Tool {
  /** Where its calls are judged and its results recorded: here, when the gate runs it, or by the host's hooks. */
  judgedBy: "proxy" | "gate" | "hooks";
  exposedName: string;
  /** Of the definition that the request declares. */
  pin?: string;
  /** Undefined if the catalog does not have it. */
  known?: CatalogTool;
}

/** What a request's headers say of its tools. */
interface Ownership {
  chosenSource: string | undefined;
  isHooked: boolean;
}

/** The tools of one request, by the names that its model uses. */
export class Toolbox {
  readonly #context: Context;
  readonly #caller: Caller;
  readonly #declared: Map<string, JsonObject>;
  readonly #ownership: Ownership;
  readonly #offered = new Map<string, OfferedTool>();
  #sources: { own: string; others: string[] } | undefined;

  constructor(context: Context, caller: Caller, declared: JsonObject[], ownership: Ownership) {
    this.#context = context;
    this.#caller = caller;
    this.#declared = new Map(declared.map((definition) => [String(definition.name), definition]));
    this.#ownership = ownership;
  }

  definitionOf(name: string): JsonObject | undefined {
    return this.#declared.get(name);
  }

  /** Brings the application's own tools into the catalog. */
  offerDeclared(): Promise<void> {
    return this.#offer(
      [...this.#declared].flatMap(([name, definition]) => (this.#judgedElsewhere(name) ? [] : [definition])),
    );
  }

  /** A result feeds flow control only under a tool of the catalog, so one that was never declared gets an entry. */
  offerUndeclared(names: string[]): Promise<void> {
    const strangers = [...new Set(names)].filter((name) => {
      const { judgedBy, known } = this.find(name);
      return judgedBy === "proxy" && !known;
    });
    return this.#offer(strangers.map((name) => toolDefinition(name)));
  }

  find(name: string): Tool {
    const offered = this.#offered.get(name);
    const elsewhere = offered ? undefined : this.#judgedElsewhere(name);
    if (elsewhere) return elsewhere;

    const tools = this.#context.snapshots.latest.toolsByName.tool;
    const isAnothers = (exposedName: string) => (tools.get(exposedName)?.name ?? name) !== name;
    const exposedName = offered?.exposedName ?? exposedNameFor(this.#sourceOf(name), name, isAnothers);
    return { judgedBy: "proxy", exposedName, pin: offered?.pin, known: tools.get(exposedName) };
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
      offered = await offerClientTools(this.#context, { source, definitions, offeredBy: this.#caller });
      guardCache.set(key, offered, offered.length * WEIGHT_OF_A_TOOL);
    }
    for (const tool of offered) this.#offered.set(tool.name, tool);
  }

  #judgedElsewhere(name: string): Tool | undefined {
    const gates = this.#gates(name);
    return gates ?? (this.#ownership.isHooked ? { judgedBy: "hooks", exposedName: name } : undefined);
  }

  /** Any application may have a `search`, and any MCP server a `crm__query`. Those must have our description too. */
  #gates(name: string): Tool | undefined {
    const tools = this.#context.snapshots.latest.toolsByName.tool;
    const isOurs = (exposedName: string, description: Json | undefined) =>
      name === exposedName ||
      name === OUR_PREFIX + exposedName ||
      (description !== undefined && description === this.#declared.get(name)?.description);

    for (const listed of [name, name.replace(HOST_PREFIX, "")]) {
      const builtIn = builtInDefinitions.find((definition) => definition.name === listed);
      if (builtIn && isOurs(listed, builtIn.description)) return { judgedBy: "gate", exposedName: listed };

      const known = tools.get(listed);
      if (!known || isClientTool(known) || !this.#caller.agent.whitelist.covers(known.exposedName)) continue;
      if (isOurs(known.exposedName, shownOf(known)?.defused.definition.description)) {
        return { judgedBy: "gate", exposedName: known.exposedName, known };
      }
    }
    return undefined;
  }

  /** The agent's own source, unless its grants name exactly one other client source for this tool. */
  #sourceOf(name: string): string {
    const { chosenSource } = this.#ownership;
    if (chosenSource !== undefined) return chosenSource;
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
