import { canonicalJson } from "@/lib/json/canonical";
import { type RegisteredTool, registeredToolsSchema } from "@/lib/wire/client-calls";
import type { Connection } from "./connection";
import type { Definition } from "./definition";
import { RequestError } from "./errors";

/** Offers a client's tools to the gate, all in one request, when one is first used. */
export class Registry {
  readonly #connection: Connection;
  readonly #source: string | undefined;
  readonly #definitions = new Map<string, Definition>();
  #offer: Promise<RegisteredTool[]> | undefined;

  constructor(connection: Connection, source: string | undefined) {
    this.#connection = connection;
    this.#source = source;
  }

  /** A tool may be defined again, by a module that reloads or for each request. Only a change is offered anew. */
  add(definition: Definition): void {
    const earlier = this.#definitions.get(definition.name);
    if (earlier === definition) return;
    if (!earlier || canonicalJson(earlier) !== canonicalJson(definition)) this.forget();
    this.#definitions.set(definition.name, definition);
  }

  /** The next use offers the tools again. */
  forget(): void {
    this.#offer = undefined;
  }

  async find(definition: Definition): Promise<RegisteredTool> {
    // The older function of a name must not run under the newer one's pin.
    this.add(definition);
    const registered = (await this.findAll()).find(({ name }) => name === definition.name);
    if (registered) return registered;
    throw new RequestError("TOOL_NOT_GRANTED", `The gate did not register ${definition.name}.`, {
      ran: false,
    });
  }

  findAll(): Promise<RegisteredTool[]> {
    this.#offer ??= this.#send().catch((error) => {
      this.forget();
      throw error;
    });
    return this.#offer;
  }

  async #send(): Promise<RegisteredTool[]> {
    const source = this.#source ?? (process.env.GATEHOUSE_SOURCE || undefined);
    const body = { source, tools: [...this.#definitions.values()] };
    return (await this.#connection.send("/client-tools", { body, answer: registeredToolsSchema })).tools;
  }
}
