import { type RegisteredTool, registeredToolsSchema } from "@/lib/wire/client-calls";
import type { Connection } from "./connection";
import type { Definition } from "./definition";
import { RequestError } from "./errors";

/** Offers a client's tools to the gate: all that it has not seen, in one request, when one is first used. */
export class Registry {
  readonly #connection: Connection;
  readonly #source: string | undefined;
  readonly #definitions = new Map<string, Definition>();
  /** By a tool's name, the request that offered it. */
  readonly #offers = new Map<string, Promise<Map<string, RegisteredTool>>>();

  constructor(connection: Connection, source: string | undefined) {
    this.#connection = connection;
    this.#source = source;
  }

  /** A module that is loaded anew replaces its tools. */
  add(definition: Definition): void {
    this.#definitions.set(definition.name, definition);
    this.forget(definition.name);
  }

  /** Its next use offers it again. */
  forget(name: string): void {
    this.#offers.delete(name);
  }

  async find(definition: Definition): Promise<RegisteredTool> {
    const { name } = definition;
    // The older function of a name must not run under the newer one's pin.
    if (this.#definitions.get(name) !== definition) this.add(definition);
    const registered = (await (this.#offers.get(name) ?? this.#offerNew())).get(name);
    if (registered) return registered;
    throw new RequestError("TOOL_NOT_GRANTED", `The gate did not register ${name}.`, { ran: false });
  }

  findAll(): Promise<RegisteredTool[]> {
    return Promise.all([...this.#definitions.values()].map((definition) => this.find(definition)));
  }

  #offerNew(): Promise<Map<string, RegisteredTool>> {
    const tools = [...this.#definitions.values()].filter(({ name }) => !this.#offers.has(name));
    const source = this.#source ?? (process.env.GATEHOUSE_SOURCE || undefined);
    const offer = this.#connection
      .send("/client-tools", { body: { source, tools }, answer: registeredToolsSchema })
      .then(
        (answer) => new Map(answer.tools.map((tool) => [tool.name, tool])),
        (error) => {
          for (const { name } of tools) this.forget(name);
          throw error;
        },
      );
    for (const { name } of tools) this.#offers.set(name, offer);
    return offer;
  }
}
